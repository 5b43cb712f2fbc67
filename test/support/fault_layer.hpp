#pragma once

// A loader layer that fails one chosen call, and keeps count of references. A program that links it, and has
// it in OPENCL_LAYERS, steers it through these.

#include <string>

namespace fault_layer {

/// Lets `count` calls through, and fails the next. A retain or release is carried out all the same.
void fail_after(long count);
/// Fails nothing more. Gives the name of the function that was failed; empty if it wasn't reached.
std::string disarm();

/// The references that the program holds, a line for each function that gave some; and releases without one.
std::string references();

} // namespace fault_layer
