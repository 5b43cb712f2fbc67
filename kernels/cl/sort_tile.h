// One group's part of a pass: a tile with ITEMS keys for each work-item, and a work-item for each digit.
//
// The group first sorts tags in local memory, each a key's digit above its index in the tile. Then it moves
// keys and values in that order, so that neighbouring work-items write to neighbouring places.
#pragma once

#define T uint
#include "group_scan.h"
#include "sort_digit.h"

#define GROUP DIGITS
#define TILE_LEN (GROUP * ITEMS)

#define DIGIT_IN(tag) ((tag) >> 16)
#define INDEX_IN(tag) ((tag) & 0xffff)

// A tile of fewer than TILE_LEN keys is filled up with the last digit, which sorts behind its `count` keys.
// Loading a key in any case lets a GPU have all of a work-item's loads under way at once.
static uint tag_of(global const Key* keys, uint index, uint count, ulong2 flips, uint pass) {
    const uint digit = digit_of(keys[min(index, count - 1)], flips, pass);
    return (index < count ? digit : DIGITS - 1) << 16 | index;
}

// Moves the tile's `count` items of some Type from `from[first]` on, unless `from` is null. The work-item has every GROUPth
// of the sorted tags, and the tag at position p sends its item to `bases[digit] + p`.
#define DEFINE_MOVE(name, Type) \
    INLINE void name(global Type* to, global const Type* from, Place n, Place first, uint count, const uint* tags, \
                     local const Place* bases, local Type* staged) { \
        const uint id = get_local_id(0); \
        barrier(CLK_LOCAL_MEM_FENCE); \
        if (from) { \
            _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) { \
                staged[i * GROUP + id] = from[first + min(i * GROUP + id, count - 1)]; \
            } \
        } \
        barrier(CLK_LOCAL_MEM_FENCE); \
        if (from) { \
            _Pragma("unroll") for (uint i = 0; i < ITEMS; ++i) { \
                /* The limit matters only if someone has changed the keys since they were counted. */ \
                const Place place = min(bases[DIGIT_IN(tags[i])] + i * GROUP + id, n - 1); \
                const Type item = staged[INDEX_IN(tags[i])]; \
                if (i * GROUP + id < count) { \
                    to[place] = item; \
                } \
            } \
        } \
    }
DEFINE_MOVE(move_keys, Key)
DEFINE_MOVE(move_values, Value)

// Room for `len` tags, and later for as many keys or values.
#define DECLARE_TILE(len) \
    local ulong room[(len) * (sizeof(Key) == 8 || sizeof(Value) == 8 ? 2 : 1) / 2]; \
    local uint* tile = (local uint*)room
