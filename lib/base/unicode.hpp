#pragma once

// The command of release 0.1, which people may have copied, includes this. New code uses
// <oclpp/base/encoding.hpp>.

#include <oclpp/base/encoding.hpp>

namespace oclpp::detail {

using oclpp::decode_text;
using oclpp::repaired_utf8;

} // namespace oclpp::detail
