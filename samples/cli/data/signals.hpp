#pragma once

#include <string>

namespace oclpp::data {

/// Has the file removed if a signal ends the process. The name must never be another file's, since it is not
/// forgotten.
void remove_on_signal(std::string path);

} // namespace oclpp::data
