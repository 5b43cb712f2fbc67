#pragma once

#include <oclpp/offload/bundle.hpp>

namespace oclpp::test {

/// From another library, whose source-only bundle has a `scale<int, 3>` that adds.
Kernel second_scale(const Queue& queue);
offload::Bundle second_bundle();

} // namespace oclpp::test
