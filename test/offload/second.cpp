#include "second.hpp"

#include <oclpp/offload.hpp>

namespace oclpp::test {

Kernel second_scale(const Queue& queue) {
    return offload::kernel<"scale", int, offload::constant<3>>(queue);
}

offload::Bundle second_bundle() {
    return offload::bundle();
}

} // namespace oclpp::test
