#pragma once

// A loader layer that fails one chosen call, and keeps count of references. A program that links it, and has
// it in OPENCL_LAYERS, steers it through these. On Windows it is a part of the proxy opencl.dll.

#include <set>
#include <string>
#include <string_view>

namespace fault_layer {

/// Lets `spared` calls of `function` through, and fails the next. A retain or release is carried out all the
/// same.
void fail(std::string_view function, long spared = 0);
/// Fails nothing more. Gives whether the chosen call was reached.
bool disarm();
/// The functions that have been called since this was last asked.
std::set<std::string_view> take_functions();

/// The references that the program holds, a line for each function that gave some; and releases without one.
std::string references();

} // namespace fault_layer
