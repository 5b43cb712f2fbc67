// A radix sort in the manner of Onesweep. One kernel counts the digits of all passes. In each pass a group
// then learns from the earlier tiles' posts where its keys go, so no pass reads the keys just to count them.

#include "nvidia.h"
#include "sort_tile.h"

#define WARPS (GROUP / WARP)

// All that the groups share is one buffer, in rows of DIGITS words: the counts of each pass, the tickets, and two boards with
// a row for each tile. The passes take the boards in turns, and each clears the other one. All before the second starts as zeros.
#define TICKETS_ROW PASSES
#define BOARD_ROW(pass, tiles) (PASSES + 1 + (pass) % 2 * (tiles))

// A post is one word, with a state above a count of 30 bits: nothing yet, the count of one tile, or the place after its keys.
#define NOTHING 0U
#define OWN_SUM 1U
#define FULL_SUM 2U
#define STATE_SHIFT 30
// How many earlier tiles a work-item asks about at once.
#define WINDOW 4

// Adds to `counts`, which has DIGITS for each pass. Any number of groups will do.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sort_count(global uint* counts, global const Key* keys, uint n, ulong2 flips) {
    local uint own[PASSES][DIGITS];
    const uint id = get_local_id(0);
    for (uint pass = 0; pass < PASSES; ++pass) {
        own[pass][id] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint first = get_group_id(0) * TILE_LEN + id; first < n; first += get_num_groups(0) * TILE_LEN) {
        Key loaded[ITEMS];
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            loaded[i] = keys[min(first + i * GROUP, n - 1)];
        }
#pragma unroll
        for (uint i = 0; i < ITEMS; ++i) {
            for (uint pass = 0; pass < PASSES && first + i * GROUP < n; ++pass) {
                atomic_inc(&own[pass][digit_of(loaded[i], flips, pass)]);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint pass = 0; pass < PASSES; ++pass) {
        atomic_add(&counts[pass * DIGITS + id], own[pass][id]);
    }
}

// The place after the keys of one digit that the tiles before `tile` have. `posts` is that digit's column of the board.
static uint look_back(global uint* posts, uint tile) {
    uint sum = 0;
    while (tile > 0) {
        uint seen[WINDOW];
#pragma unroll
        for (uint i = 0; i < WINDOW; ++i) {
            seen[i] = i < tile ? PEEK32(posts + (tile - 1 - i) * DIGITS) : NOTHING;
        }
        bool unbroken = true;
#pragma unroll
        for (uint i = 0; i < WINDOW; ++i) {
            const uint state = seen[i] >> STATE_SHIFT;
            unbroken = unbroken && state != NOTHING && tile > 0;
            if (unbroken) {
                sum += seen[i] - (state << STATE_SHIFT);
                tile = state == FULL_SUM ? 0 : tile - 1;
            }
        }
    }
    return sum;
}

// Both pointers to values are null if there are only keys.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sort_move(global Key* keys_to, global Value* values_to, global const Key* keys, global const Value* values,
               uint n, ulong2 flips, uint pass, global uint* shared) {
    DECLARE_TILE(TILE_LEN);
    local ushort counts[WARPS][DIGITS];
    local uint starts[PADDED(DIGITS)];
    local uint runs[RAKERS + 1];
    local uint bases[DIGITS];
    local uchar matching[GROUP];
    local uint ticket;
    const uint id = get_local_id(0);
    const uint warp = id / WARP;
    const uint lane = id % WARP;
    const uint tiles = get_num_groups(0);

    for (uint other = 0; other < WARPS; ++other) {
        counts[other][id] = 0;
    }
    const uint number = take_ticket(shared + TICKETS_ROW * DIGITS + pass, &ticket);
    global uint* posts = shared + BOARD_ROW(pass, tiles) * DIGITS + id;
    shared[(BOARD_ROW(pass + 1, tiles) + number) * DIGITS + id] = NOTHING;
    const uint first = number * TILE_LEN;
    const uint count = min(n - first, (uint)TILE_LEN);
    if (number == 0) {
        starts[PADDED(id)] = shared[pass * DIGITS + id];
        group_scan(starts, DIGITS, runs);
        bases[id] = starts[PADDED(id)];
    }

    // Each warp ranks a stretch of the tile, WARP keys at a time.
    uint tags[ITEMS];
    uint ranks[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        tags[i] = tag_of(keys + first, (warp * ITEMS + i) * WARP + lane, count, flips, pass);
    }
#if PTX
#pragma unroll
#endif
    for (uint i = 0; i < ITEMS; ++i) {
        const uint digit = DIGIT_IN(tags[i]);
        const uint peers = warp_match(digit, matching);
        ranks[i] = counts[warp][digit] + popcount(peers & ((1U << lane) - 1));
        warp_barrier();
        if (peers >> lane == 1) {
            counts[warp][digit] = ranks[i] + 1;
        }
        warp_barrier();
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint own_sum = 0;
    for (uint other = 0; other < WARPS; ++other) {
        const uint in_warp = counts[other][id];
        counts[other][id] = own_sum;
        own_sum += in_warp;
    }
    POST32(posts + number * DIGITS, number == 0 ? FULL_SUM << STATE_SHIFT | (bases[id] + own_sum) : OWN_SUM << STATE_SHIFT | own_sum);
    starts[PADDED(id)] = own_sum;
    group_scan(starts, DIGITS, runs);

    // Sorting the tags first gives the earlier tiles time to post.
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const uint digit = DIGIT_IN(tags[i]);
        tile[starts[PADDED(digit)] + counts[warp][digit] + ranks[i]] = tags[i];
    }
    const uint earlier = number == 0 ? bases[id] : look_back(posts, number);
    POST32(posts + number * DIGITS, FULL_SUM << STATE_SHIFT | (earlier + own_sum));
    bases[id] = earlier - starts[PADDED(id)];
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        tags[i] = READ_ONCE(tile[i * GROUP + id]);
    }
    move_keys(keys_to, keys, n, first, count, tags, bases, (local Key*)room);
    move_values(values_to, values, n, first, count, tags, bases, (local Value*)room);
}
