#pragma once

#include <oclpp/base/error.hpp>

namespace oclpp::detail {

/// Stores `site` in the `made_at` of an object's state. If the object is still alive after the destructors of
/// the program's static objects, it is reported.
void watch_for_leak(Site& made_at, Site site);

} // namespace oclpp::detail
