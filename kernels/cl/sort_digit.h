// A radix sort makes one stable pass for each byte of the keys, the lowest first.
#pragma once

#define DIGITS 256
#define PASSES 4

// Flipping some bits makes any key order as an unsigned integer does. `flips.x` has those to flip in a key
// whose top bit is clear, and `flips.y` those for the other keys.
static uint digit_of(uint key, uint2 flips, uint pass) {
    return (key ^ ((int)key < 0 ? flips.y : flips.x)) >> (8 * pass) & (DIGITS - 1);
}
