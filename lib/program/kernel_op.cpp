// The life of a kernel command, and the short path of a repeated launch. Every instruction here is paid on
// each launch; test/bench/instructions counts them.

#include "program/arg_check.hpp"
#include "program/kernel_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/tracing.hpp"

#include <bit>

namespace oclpp::detail {
namespace {

[[gnu::cold, gnu::noinline]] void forget_rare_options(KernelOp& operation) noexcept {
    operation.extras.reset();
    operation.named.clear();
    if (operation.shape == nullptr) {
        operation.args.clear();
    }
}

[[gnu::cold, gnu::noinline]] KernelOp* new_operation(KernelState& kernel) {
    return new KernelOp(kernel);
}

template <class Throw>
[[noreturn, gnu::cold, gnu::noinline]] void fail_repeat(KernelState& kernel, Site site, Throw fail) {
    kernel.approval.operation = nullptr;
    located(site, fail);
    std::terminate();
}

} // namespace

KernelOp* KernelOp::make(const Ref<KernelState>& state, const Queue& default_queue) {
    KernelState& kernel = require(state);
    KernelOp* operation = kernel.spare_command.exchange(nullptr, std::memory_order_acquire);
    if (operation == nullptr) [[unlikely]] {
        operation = new_operation(kernel);
    }
    kernel.add_ref();
    std::construct_at(&operation->queue, default_queue);
    return operation;
}

Operation* KernelOp::clone() const {
    std::unique_lock lock(kernel->mutex);
    auto* copy = new KernelOp(*this);
    lock.unlock();
    copy->settings.changed = LaunchSettings::reshaped;
    kernel->add_ref();
    return copy;
}

void KernelOp::dispose() noexcept {
    if (extras || shape == nullptr || (settings.given & LaunchSettings::has_named) != 0) [[unlikely]] {
        forget_rare_options(*this);
    }
    if ((settings.given & LaunchSettings::has_args) != 0 && shape != nullptr) {
        shape->release(args.data());
    }
    settings.given = 0;
    own_queue = false;
    Internals::state(queue).reset();
    KernelState* const owner = kernel;
    delete owner->spare_command.exchange(this, std::memory_order_acq_rel);
    owner->drop_ref();
}

void KernelOp::reshape(const ArgShape* to) {
    settings.changed |= LaunchSettings::reshaped;
    args.resize(to != nullptr ? to->types.size() : 0);
    for (std::size_t index = 0; index < args.size(); ++index) {
        args[index].type = to->types[index];
        args[index].memory.reset();
    }
    shape = to;
}

void KernelOp::set_named(const ParamKey& key, Arg arg, Site site) {
    const std::size_t index = located(site, [&] { return param_index(kernel->signature, key); });
    std::erase_if(named, [&](const auto& old) { return old.first == index; });
    named.emplace_back(index, std::move(arg));
    settings.given |= LaunchSettings::has_named;
    settings.changed |= LaunchSettings::reshaped;
}

bool KernelOp::repeat(Site site) const {
    QueueState* const target = Internals::state(queue).get();
    if (target == nullptr || extras || tracing()) {
        return false;
    }
    KernelState& state = *kernel;
    const std::lock_guard queue_lock(target->mutex);
    const std::lock_guard kernel_lock(state.mutex);
    const Approval& approval = state.approval;
    std::uint64_t changed = settings.changed | (state.bound_changed & approval.from_bound);
    if (approval.operation != this || approval.token != target->token || approval.given != settings.given ||
        (changed & approval.needs_check) != 0) [[unlikely]] {
        return false;
    }
    settings.changed = 0;
    state.bound_changed = 0;
    for (; changed != 0; changed &= changed - 1) {
        const auto index = static_cast<cl_uint>(std::countr_zero(changed));
        const Approval::Value& value = approval.values[index];
        if (const cl_int status = clSetKernelArg(state.handle.get(), index, value.size, value.bytes);
            status != CL_SUCCESS) [[unlikely]] {
            fail_repeat(state, site, [&state, index, status] { throw_arg_refused(state, index, status); });
        }
    }
    for (const NdRange& range : approval.ranges) {
        const cl_int status =
            clEnqueueNDRangeKernel(target->handle, state.handle.get(), range.rank, range.offset_or_null(),
                                   range.global.data(), range.local_or_null(), 0, nullptr, nullptr);
        if (status != CL_SUCCESS) [[unlikely]] {
            fail_repeat(state, site,
                        [&state, &range, status] { throw_launch_refused(state, range, status); });
        }
    }
    return true;
}

} // namespace oclpp::detail
