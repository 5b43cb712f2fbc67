// How a group of sgemm_gpu.cl brings a slice of A or B into local memory. A slice has DEPTH terms of each of `side` lines,
// which are A's rows or B's columns. It is fetched and kept in quads of four floats.
//
// The functions take four constants that describe the factor: its `side`; `along_k`, whether it is fetched as four terms of one
// line or one term of four lines; `aligned`, whether those are one access of 16 bytes; and `spread`, whether the four lines of a
// quad in local memory lie side / 4 apart. Then neighbouring work-items have neighbouring lines, as accesses of 4 bytes need.
#pragma once

#include "inline.h"

#define FACTOR const uint side, const bool along_k, const bool aligned, const bool spread

// The line at a position of the slice.
#define LINE_AT(position, side, spread) ((spread) ? (position) / 4 + (position) % 4 * ((side) / 4) : (position))

// In local memory a slice has a row of this many quads for each term. The rows are in the order of ROW_OF, which with the
// padding spreads the stores of quads along k over all banks.
#define PITCH(side, along_k) ((side) / 4 + (!(along_k) || (side) == 4 ? 0 : DEPTH < 32 ? 32 / DEPTH : 1))
#define ROW_OF(term) ((term) % 4 * (DEPTH / 4) + (term) / 4)

// Runs over the work-item's quads of a slice, of which QUAD is the number.
#define MOST_FETCHED (((HEIGHT > WIDTH ? HEIGHT : WIDTH) * DEPTH / 4 + GROUP - 1) / GROUP)
#define QUAD (i * GROUP + (uint)get_local_id(0) % GROUP)
#define FOR_EACH_QUAD \
    _Pragma("unroll") for (uint i = 0; i < MOST_FETCHED; ++i) if ((i + 1) * GROUP <= side * DEPTH / 4 || (i == 0 && QUAD < side * DEPTH / 4))
#define POSITION (along_k ? QUAD / (DEPTH / 4) : QUAD % (side / 4) * 4)
#define STEP (spread && !along_k ? side / 4 : 1)
#define TERM (along_k ? QUAD % (DEPTH / 4) * 4 : QUAD / (side / 4))

typedef struct {
    global const float* from[MOST_FETCHED];
    float4 quads[MOST_FETCHED];
    // How many floats of a quad lie inside the matrix.
    int count;
} Fetcher;

// The floats from `first` up to `end` of four that lie `step` apart, and zeros for the others. If the quad is `whole`, it has all
// four or none.
INLINE float4 load_quad(global const float* from, int step, int first, int end, bool whole) {
    if (whole) {
        return first > 0 ? (float4)0 : *(global const float4*)from;
    }
    return (float4)(first > 0 ? 0 : from[0], first > 1 || end < 2 ? 0 : from[step], first > 2 || end < 3 ? 0 : from[2 * step],
                    first > 3 || end < 4 ? 0 : from[3 * step]);
}

// How many of those four are among the next `len` floats.
INLINE int count_within(long len, int step) {
    return ((int)min(len, 4L * step) + step - 1) / step;
}

// Fetches the slice that starts at `first_line` and `first_term`, of which the first `zeros` terms don't exist. In place of
// lines from `lines` on it fetches earlier ones, and the sums that come of those are dropped.
INLINE void fetch_first(Fetcher* fetcher, FACTOR, global const float* matrix, long ld, long first_line, long lines,
                        long first_term, int zeros) {
    FOR_EACH_QUAD {
        const long line = min(first_line + LINE_AT(POSITION, side, spread), lines - (aligned && !along_k ? 4 : 1));
        const long term = first_term + TERM;
        const int missing = zeros - (int)TERM;
        fetcher->from[i] = matrix + (along_k ? line * ld + term : term * ld + line);
        fetcher->count = along_k ? 4 : count_within(lines - line, STEP);
        fetcher->quads[i] = load_quad(fetcher->from[i], STEP, along_k ? missing : 4 * missing, fetcher->count, aligned);
    }
}

INLINE void fetch_next(Fetcher* fetcher, FACTOR, long ld) {
    FOR_EACH_QUAD {
        fetcher->from[i] += along_k ? DEPTH : DEPTH * ld;
        fetcher->quads[i] = load_quad(fetcher->from[i], STEP, 0, along_k ? 4 : fetcher->count, aligned);
    }
}

INLINE void store_slice(const Fetcher* fetcher, FACTOR, local float4* slice) {
    const uint pitch = PITCH(side, along_k);
    FOR_EACH_QUAD {
        const float4 quad = fetcher->quads[i];
        if (along_k) {
            local float* to = (local float*)(slice + TERM / 4 * pitch) + POSITION;
            to[ROW_OF(0) * 4 * pitch] = quad.x;
            to[ROW_OF(1) * 4 * pitch] = quad.y;
            to[ROW_OF(2) * 4 * pitch] = quad.z;
            to[ROW_OF(3) * 4 * pitch] = quad.w;
        } else {
            slice[ROW_OF(TERM) * pitch + POSITION / 4] = quad;
        }
    }
}
