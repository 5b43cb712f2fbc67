#include "base/builder_settings.hpp"
#include "memory/memory_spec.hpp"
#include "memory/svm/svm.hpp"

#include <oclpp/memory/svm_buffer.hpp>

#include <ostream>

namespace oclpp::detail {
namespace {

Memory make_svm(const MemorySpec& spec, const ElementType& element, std::size_t alignment) {
    const Ref<ContextState> context = spec.checked_context("an SvmBuffer");
    const MemFlags flags = spec.checked_flags("an SvmBuffer");
    if (const MemFlags others = flags & (host_access_flags | MemFlags::alloc_host_ptr);
        others != MemFlags{}) {
        refuse(CL_INVALID_VALUE, "shared virtual memory cannot be ", others,
               "; only the flags for kernels' access apply");
    }
    require_svm(*context, spec.grain);
    const std::span<std::byte> host = spec.checked_host(element, alignment);
    const std::size_t bytes =
        allocation_bytes(*context, spec.len.value_or(host.size() / element.size), element.size);
    Memory memory = to_memory(
        allocate_svm(context, bytes, alignment, spec.grain, flags & device_access_flags), spec.queue);
    if (!spec.fill.empty()) {
        spec.initialise(make_fill(memory, spec.fill));
    } else if (!host.empty()) {
        // The driver may not read a coarse SvmVector, which is mapped.
        const Ref<MemoryState> shared = find_svm(host.data());
        const auto copy = shared && shared->stays_mapped() ? std::vector(host.begin(), host.end())
                                                           : std::vector<std::byte>();
        // Not a command of the default queue, which may be held.
        check(clEnqueueSVMMemcpy(context->private_queue(), CL_TRUE, svm_address(memory),
                                 copy.empty() ? host.data() : copy.data(), bytes, 0, nullptr, nullptr),
              "clEnqueueSVMMemcpy");
    }
    return memory;
}

} // namespace

Memory UntypedBuilder::build_svm(const ElementType& element, std::size_t alignment, Site site) const {
    return located(site, [&] { return make_svm(settings_of(spec_), element, alignment); });
}

void* svm_address(const Memory& memory) noexcept {
    const auto* state = static_cast<const MemoryState*>(Internals::state(memory).get());
    return state != nullptr ? state->svm_at(0) : nullptr;
}

SvmGrain svm_grain(const Memory& memory) {
    return memory_of(memory).svm.value_or(SvmBlock()).grain;
}

std::ostream& print_svm(std::ostream& out, const Memory& memory, const ElementType& element) {
    return out << cat("SvmBuffer<", element.name(), ">(",
                      memory ? cat("len ", memory.size_bytes() / element.size, ", ", svm_grain(memory), ", ",
                                   memory.flags())
                             : "empty",
                      ')');
}

} // namespace oclpp::detail
