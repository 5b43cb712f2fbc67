// How a scan puts two values of type T together, the earlier one first. It adds, unless the host has defined these.
#pragma once

#ifndef COMBINE
#define COMBINE(a, b) (T)((a) + (b))
#define IDENTITY (T)0
// So the order doesn't matter, and vectors can do it.
#define COMBINE_ADDS 1
#else
#define COMBINE_ADDS 0
#endif

// What a scan gives for an element. `carry` stands for the earlier tiles; `before` and `sum` for this one without and with the element.
#ifndef SCANNED
#define SCANNED(carry, before, sum) COMBINE(carry, exclusive ? (before) : (sum))
#endif
