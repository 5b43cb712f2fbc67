// A radix sort makes one stable pass for each byte of the keys, the lowest first. A Key is an unsigned integer with a key's
// bits, a Value travels with it, and a Place can count the keys.
#pragma once

#define DIGITS 256
#define PASSES ((uint)sizeof(Key))

#define HAS_TOP_BIT(key) ((key) >> (8 * sizeof(Key) - 1) != 0)

// Flipping some bits makes any key order as an unsigned integer does. `flips.x` has those to flip in a key
// whose top bit is clear, and `flips.y` those for the other keys.
static Key flipped(Key key, ulong2 flips) {
    return key ^ (HAS_TOP_BIT(key) ? (Key)flips.y : (Key)flips.x);
}

// The same for one byte, which costs a GPU less than shifting a flipped key of 64 bits.
static uint digit_of(Key key, ulong2 flips, uint pass) {
    const uint2 own = convert_uint2(flips >> (8 * pass));
    return ((uint)(key >> (8 * pass)) ^ (HAS_TOP_BIT(key) ? own.y : own.x)) & (DIGITS - 1);
}
