// How a kernel command is made, reused and sent. Every instruction of `dispose` and `try_send_directly` is
// paid on each launch.

#include "program/launch/launch_replay.hpp"
#include "runtime/event_state.hpp"
#include "runtime/queue_state.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

OCLPP_COLD void forget_rare_options(KernelOp& operation) noexcept {
    operation.extras.reset();
    operation.named.clear();
    operation.reached.clear();
    if ((operation.settings.given & LaunchSettings::has_arg_groups) != 0) {
        for (Arg& arg : operation.args) {
            arg.object.reset();
        }
        operation.settings.given = 0;
    }
}

/// For a second spare command, as when several threads or stored commands have each had one.
OCLPP_COLD void keep_surplus_and_drop(KernelState& kernel, KernelOp* operation) noexcept {
    const auto keeps = [&](std::atomic<KernelOp*>& slot) {
        KernelOp* empty = nullptr;
        return slot.load(std::memory_order_relaxed) == nullptr &&
               slot.compare_exchange_strong(empty, operation);
    };
    if (std::ranges::none_of(kernel.more_spare_commands, keeps)) {
        delete operation;
    }
    kernel.drop_ref();
}

OCLPP_COLD LaunchReplay* new_replay(const KernelOp& command) {
    return new LaunchReplay(command);
}

/// By reference, the site stays out of the registers that a launch has to save.
OCLPP_COLD void locate(Error& error, const Site& site) {
    error.locate(site);
}

} // namespace

KernelOp::KernelOp(KernelHead& of) : kernel(&of) {}

KernelOp::KernelOp(const KernelOp& other)
    : Operation(other), kernel(other.kernel),
      // A launch on another thread may be clearing `changed`.
      settings{.given = other.settings.given,
               .extent = other.settings.extent,
               .local = other.settings.local,
               .offset = other.settings.offset},
      shape(other.shape), args(other.args), named(other.named), reached(other.reached) {}

KernelOp::~KernelOp() {
    delete replay_;
}

KernelOp* KernelOp::make_new(const Ref<KernelHead>& state) {
    KernelState& owner = kernel_of(state);
    for (std::atomic<KernelOp*>& slot : owner.more_spare_commands) {
        if (KernelOp* const spare =
                slot.load(std::memory_order_relaxed) != nullptr ? slot.exchange(nullptr) : nullptr) {
            return spare;
        }
    }
    return new KernelOp(owner);
}

Operation* KernelOp::clone() const {
    auto* copy = new KernelOp(*this);
    kernel->add_ref();
    return copy;
}

Replay* KernelOp::make_replay() const {
    // The new one will clear changes that the command's own has yet to see.
    delete std::exchange(replay_, nullptr);
    return new LaunchReplay(*this);
}

void KernelOp::dispose() noexcept {
    if (extras ||
        (settings.given & (LaunchSettings::has_named_or_reached | LaunchSettings::has_arg_groups)) != 0)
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
    if (KernelOp* const surplus = owner->spare_command.exchange(this, std::memory_order_acq_rel))
        [[unlikely]] {
        keep_surplus_and_drop(static_cast<KernelState&>(*owner), surplus);
    } else {
        owner->drop_ref();
    }
}

void KernelOp::put(const Arg& arg, std::size_t& index) {
    // Until `end_groups`, the arguments fit no shape.
    settings.changed |= std::exchange(shape, nullptr) != nullptr ? LaunchSettings::reshaped : 0;
    settings.given |= LaunchSettings::has_args | LaunchSettings::has_arg_groups;
    Arg& old = index < args.size() ? args[index] : args.emplace_back();
    if (old.type != arg.type || old.bytes.size() != arg.bytes.size()) {
        settings.changed |= LaunchSettings::reshaped;
    } else if (old.word != arg.word || !arg.bytes.empty()) {
        settings.changed |= LaunchSettings::bit_of(index);
    }
    old.type = arg.type;
    old.word = arg.word;
    old.object = arg.object;
    if (!old.bytes.empty() || !arg.bytes.empty()) {
        old.bytes = arg.bytes;
    }
    ++index;
}

void KernelOp::put(const ArgGroup& group, std::size_t& index) {
    for (const Arg& arg : group.flattened()) {
        put(arg, index);
    }
}

void KernelOp::end_groups(std::size_t count) {
    if (std::exchange(shape, nullptr) != nullptr || count != args.size()) {
        settings.changed |= LaunchSettings::reshaped;
        args.resize(count);
    }
    settings.given |= LaunchSettings::has_args | LaunchSettings::has_arg_groups;
}

void KernelOp::reshape(const ArgShape* to) {
    settings.changed |= LaunchSettings::reshaped;
    args.resize(to->types.size());
    for (std::size_t index = 0; index < args.size(); ++index) {
        args[index].type = to->types[index];
        args[index].object.reset();
    }
    shape = to;
    settings.given &= ~LaunchSettings::has_arg_groups;
}

void KernelOp::set_named(const ParamKey& key, Arg arg, Site site) {
    const auto& state = static_cast<const KernelState&>(*kernel);
    const std::size_t index = located(site, [&] {
        return state.substitute ? state.substitute->index_of(key) : param_index(state.signature, key);
    });
    std::erase_if(named, [&](const auto& old) { return old.first == index; });
    named.emplace_back(index, std::move(arg));
    settings.given |= LaunchSettings::has_named_or_reached;
    settings.changed |= LaunchSettings::reshaped;
}

void KernelOp::add_reached(Arg target) {
    reached.push_back(std::move(target));
    // Like a named argument, it keeps the launch from being replayed and is forgotten with the command.
    settings.given |= LaunchSettings::has_named_or_reached;
    settings.changed |= LaunchSettings::reshaped;
}

bool KernelOp::try_send_directly(Site site) const {
    const QueueState* const target = Internals::state(queue).get();
    if (target == nullptr || extras || !may_send_directly(*target->core)) [[unlikely]] {
        return false;
    }
    try {
        DirectSender sender(*target->core);
        if (replay_ == nullptr) [[unlikely]] {
            replay_ = new_replay(*this);
        }
        return replay_->renew_and_send(sender, settings);
    } catch (Error& error) {
        locate(error, site);
        throw;
    }
}

} // namespace oclpp::detail
