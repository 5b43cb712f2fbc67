#include <oclpp/base/shared.hpp>

namespace oclpp::detail {

bool Shared::try_add_ref() const noexcept {
    std::size_t count = refs_.load(std::memory_order_relaxed);
    while (count != 0 && !refs_.compare_exchange_weak(count, count + 1, std::memory_order_relaxed)) {
    }
    return count != 0;
}

void Shared::destroy() const noexcept {
    delete this;
}

Numbered::Numbered() noexcept {
    static std::atomic<std::uint64_t> last = 0;
    serial = ++last;
}

} // namespace oclpp::detail
