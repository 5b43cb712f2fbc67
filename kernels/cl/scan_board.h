// How the groups of a scan tell each other their sums. The board starts as zeros: POST_PITCH words for two counters, and then
// as many for each tile's post. The last tile of a block posts the sum of all tiles so far, and the others post their own.
#pragma once

#include "group_scan.h"
#include "nvidia.h"

// Each word of a post has a 1 above 32 bits of the sum, so a post needs no fence.
typedef union {
    T sum;
    uint halves[2];
} Post;

INLINE void post(global ulong* board, uint tile, T sum) {
    global ulong* words = board + (tile + 1UL) * POST_PITCH;
    Post own = {.halves = {0, 0}};
    own.sum = sum;
    POST64(words, upsample(1U, own.halves[0]));
    if (sizeof(T) == 8) {
        POST64(words + 1, upsample(1U, own.halves[1]));
    }
}

INLINE T await_post(global ulong* board, uint tile) {
    global ulong* words = board + (tile + 1UL) * POST_PITCH;
    ulong low, high;
    do {
        low = PEEK64(words);
        high = sizeof(T) == 8 ? PEEK64(words + 1) : low;
    } while ((low & high) >> 32 == 0);
    const Post seen = {.halves = {(uint)low, (uint)high}};
    return seen.sum;
}

// Posts for the tile, and gives its carry. The whole group must call it.
INLINE T look_back(global ulong* board, uint tile, T own_sum, local T* window, local T* runs, local T* before_block) {
    const uint id = get_local_id(0);
    const uint place = tile % WINDOW;
    const uint block = tile - place;
    if (id == GROUP - 1 && place != WINDOW - 1 && tile + 1 < get_num_groups(0)) {
        post(board, tile, own_sum);
    }
    // The work-item that stands for this very tile is free to ask about the earlier blocks.
    const bool asks = id < place || (id == place && block != 0);
    const T seen = asks ? await_post(board, id == place ? block - 1 : block + id) : IDENTITY;
    window[PADDED(id)] = id == place ? own_sum : seen;
    if (id == place) {
        *before_block = seen;
    }
    const T of_block = group_scan(window, WINDOW, runs);
    if (id == GROUP - 1 && place == WINDOW - 1 && tile + 1 < get_num_groups(0)) {
        post(board, tile, COMBINE(*before_block, of_block));
    }
    return COMBINE(*before_block, window[PADDED(place)]);
}

// The last group leaves a board of up to BOARD_WORDS as it found it. Each post has been read by then, and so has arrived.
INLINE void clean_board(global ulong* board, local uint* earlier) {
    const uint tiles = get_num_groups(0);
    if (tiles > 1 && tiles < BOARD_WORDS / POST_PITCH && is_last_group((global uint*)(board + 1), earlier)) {
        for (uint i = get_local_id(0); i <= tiles; i += GROUP) {
            POST64(board + i * POST_PITCH, 0);
            POST64(board + i * POST_PITCH + 1, 0);
        }
    }
}
