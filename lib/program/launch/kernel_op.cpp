// The life of a kernel command, and the short path of a repeated launch. Every instruction here is paid on
// each launch; `./dev bench instructions` counts them.

#include "memory/memory_state.hpp"
#include "program/arguments/arg_check.hpp"
#include "program/kernel_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/trace/tracing.hpp"

#include <bit>

namespace oclpp::detail {
namespace {

OCLPP_COLD void forget_rare_options(KernelOp& operation) noexcept {
    operation.extras.reset();
    operation.named.clear();
    operation.reached.clear();
    if ((operation.settings.given & LaunchSettings::has_arg_groups) != 0) {
        operation.args.clear();
        operation.settings.given = 0;
    }
}

OCLPP_COLD void delete_surplus(const KernelOp* operation) noexcept {
    delete operation;
}

/// False if the buffer's use has to be checked and noted first.
OCLPP_NOINLINE bool set_known_buffer(const KernelState& kernel, cl_uint index, const Arg& arg) noexcept {
    const auto* memory = static_cast<const MemoryState*>(arg.object.get());
    if (memory == nullptr ||
        (kernel.signature.params[index].is_const ? memory->read_token : memory->any_use_token) !=
            kernel.approval.token) {
        return false;
    }
    cl_mem raw = memory->handle.get();
    return clSetKernelArg(kernel.handle.get(), index, sizeof(cl_mem), static_cast<const void*>(&raw)) ==
           CL_SUCCESS;
}

/// Takes both locks over. A failure here throws, since part of the launch has been made.
OCLPP_NOINLINE void launch_tails(KernelState& kernel, QueueState& queue, Site site) {
    const std::scoped_lock locks(std::adopt_lock, queue.mutex, kernel.mutex);
    for (const NdRange& range : std::span(kernel.approval.ranges).subspan(1)) {
        if (const cl_int status = enqueue(queue.handle, kernel.handle.get(), range, 0, nullptr, nullptr);
            status != CL_SUCCESS) {
            located(site, [&] { throw_launch_refused(kernel, range, status); });
        }
    }
}

/// False, with nothing launched, if the submit path has to do it; it reports a driver's refusal too.
OCLPP_INLINE bool launch_again(const KernelOp& command, KernelState& kernel,
                               const QueueState& queue) noexcept {
    const Approval& approval = kernel.approval;
    std::uint64_t changed = command.settings.changed | (kernel.bound_changed & approval.from_bound);
    if (approval.operation != &command || approval.token != queue.token ||
        approval.given != command.settings.given || (changed & approval.needs_check) != 0) [[unlikely]] {
        return false;
    }
    for (; changed != 0; changed &= changed - 1) {
        const auto index = static_cast<cl_uint>(std::countr_zero(changed));
        const Approval::Slot& slot = approval.slots[index];
        const bool set =
            slot.size != 0 ? clSetKernelArg(kernel.handle.get(), index, slot.size, slot.source) == CL_SUCCESS
                           : set_known_buffer(kernel, index, *static_cast<const Arg*>(slot.source));
        if (!set) [[unlikely]] {
            return false;
        }
    }
    command.settings.changed = 0;
    kernel.bound_changed = 0;
    return clEnqueueNDRangeKernel(queue.handle, kernel.handle.get(), approval.rank, approval.offset,
                                  approval.global, approval.local, 0, nullptr, nullptr) == CL_SUCCESS;
}

} // namespace

KernelOp::KernelOp(KernelHead& of) : kernel(&of) {}
KernelOp::KernelOp(const KernelOp& other) = default;
KernelOp::~KernelOp() = default;

KernelOp* KernelOp::make_new(const Ref<KernelHead>& state) {
    return new KernelOp(kernel_of(state));
}

Operation* KernelOp::clone() const {
    std::unique_lock lock(static_cast<KernelState*>(kernel)->mutex);
    auto* copy = new KernelOp(*this);
    lock.unlock();
    copy->settings.changed = LaunchSettings::reshaped;
    kernel->add_ref();
    return copy;
}

void KernelOp::dispose() noexcept {
    if (extras || (settings.given & (LaunchSettings::has_named | LaunchSettings::has_arg_groups)) != 0)
        [[unlikely]] {
        forget_rare_options(*this);
    }
    if ((settings.given & LaunchSettings::has_args) != 0) {
        shape->release(args.data());
    }
    settings.given = 0;
    own_queue = false;
    Internals::state(queue).reset();
    KernelHead* const owner = kernel;
    if (const KernelOp* surplus = owner->spare_command.exchange(this, std::memory_order_acq_rel))
        [[unlikely]] {
        delete_surplus(surplus);
    }
    owner->drop_ref();
}

void KernelOp::append(const Arg& arg) {
    args.push_back(arg);
}

void KernelOp::append(const ArgGroup& group) {
    args.insert(args.end(), group.flattened().begin(), group.flattened().end());
}

void KernelOp::reshape(const ArgShape* to) {
    settings.changed |= LaunchSettings::reshaped;
    args.resize(to != nullptr ? to->types.size() : 0);
    for (std::size_t index = 0; index < args.size(); ++index) {
        args[index].type = to->types[index];
        args[index].object.reset();
    }
    shape = to;
    settings.given &= ~LaunchSettings::has_arg_groups;
    settings.given |= to == nullptr ? LaunchSettings::has_args | LaunchSettings::has_arg_groups : 0;
}

void KernelOp::set_named(const ParamKey& key, Arg arg, Site site) {
    const auto& state = static_cast<const KernelState&>(*kernel);
    const std::size_t index = located(site, [&] {
        return state.substitute ? state.substitute->index_of(key) : param_index(state.signature, key);
    });
    std::erase_if(named, [&](const auto& old) { return old.first == index; });
    named.emplace_back(index, std::move(arg));
    settings.given |= LaunchSettings::has_named;
    settings.changed |= LaunchSettings::reshaped;
}

void KernelOp::add_reached(Arg target) {
    reached.push_back(std::move(target));
    // Like a named argument, it keeps the launch off the short path and is forgotten with the command.
    settings.given |= LaunchSettings::has_named;
    settings.changed |= LaunchSettings::reshaped;
}

bool KernelOp::repeat(Site site) const {
    QueueState* const target = Internals::state(queue).get();
    if (target == nullptr || extras || tracing()) {
        return false;
    }
    auto& state = static_cast<KernelState&>(*kernel);
    target->mutex.lock();
    state.mutex.lock();
    const bool launched = launch_again(*this, state, *target);
    if (launched && state.approval.has_tails) [[unlikely]] {
        launch_tails(state, *target, site);
        return true;
    }
    state.mutex.unlock();
    target->mutex.unlock();
    return launched;
}

} // namespace oclpp::detail
