#pragma once

#include "describe.hpp"

namespace oclpp::cli {

/// What `kernel` sees in its image `param`, going by the `read_image` and `write_image` calls in its body.
/// Nothing if `source` shows none, or several kinds. A signature doesn't tell, and a driver doesn't check.
std::optional<Sampled> image_use(std::string_view source, std::string_view kernel, std::string_view param);

} // namespace oclpp::cli
