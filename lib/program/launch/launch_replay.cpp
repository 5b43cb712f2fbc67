#include "program/launch/launch_replay.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::uint64_t bit(std::size_t index) {
    return std::uint64_t{1} << index;
}

constexpr std::uint64_t argument_bits = bit(LaunchSettings::counted_args) - 1;

/// A launch whose arguments others have replaced this often takes a driver kernel of its own.
constexpr unsigned patience = 3;
constexpr std::size_t most_driver_kernels = 256;

} // namespace

LaunchReplay::~LaunchReplay() {
    const Locked lock(kernel_.mutex);
    give_back_driver_kernel();
    kernel_.loaded = kernel_.loaded == this ? nullptr : kernel_.loaded;
}

bool LaunchReplay::renew(DirectSender& sender) noexcept {
    if (from_bound_ == 0 && is_current(sender, command_.settings.changed)) {
        return true;
    }
    const Locked lock(kernel_.mutex);
    const std::uint64_t changed = changes();
    return is_current(sender, changed) || update(sender, changed);
}

OCLPP_INLINE bool LaunchReplay::take_quickly(std::size_t index) noexcept {
    const Arg& arg = *args_[index];
    DriverArg& checked = driver_args_[index];
    if (arg.type->kind != ArgKind::buffer) {
        checked.word = arg.word;
        return arg.word < checked.converts_plainly_below;
    }
    const auto* const memory = static_cast<const MemoryState*>(arg.object.get());
    if (memory == nullptr ||
        (checked.is_const ? memory->readable_in : memory->usable_in).load(std::memory_order_relaxed) !=
            generation_) {
        return false;
    }
    checked.word = to_word(memory->handle.get());
    swapped_ |= bit(index);
    return true;
}

bool LaunchReplay::update(DirectSender& sender, std::uint64_t changed) noexcept {
    bool is_done = is_current(sender, changed & LaunchSettings::reshaped) &&
                   ((changed & LaunchSettings::resized) == 0 ||
                    resize_.apply(command_.settings.extent, ranges_.data(), first_.has_more));
    for (std::uint64_t rest = changed & needs_check_ & argument_bits; is_done && rest != 0;
         rest &= rest - 1) {
        is_done = take_quickly(static_cast<std::size_t>(std::countr_zero(rest)));
    }
    if (!is_done) [[unlikely]] {
        return validate_and_admit(sender, changed);
    }
    unset_ |= changed & argument_bits;
    command_.settings.changed = 0;
    return true;
}

OCLPP_NOINLINE bool LaunchReplay::validate_and_admit(DirectSender& sender, std::uint64_t changed) noexcept {
    try {
        return sender.is_possible() && validate(sender.queue(), changed) && admit(sender);
    } catch (...) {
        version_ = 0;
        return false;
    }
}

bool LaunchReplay::validate(const QueueCore& queue, std::uint64_t changed) {
    const bool is_new = (changed & LaunchSettings::reshaped) != 0 || given_ != command_.settings.given ||
                        version_ != kernel_.version;
    // Until this returns true, the next call starts from nothing.
    version_ = 0;
    if (queue.context != kernel_.program->context || (is_new && !lay_out())) {
        return false;
    }
    const std::uint64_t all = bit(args_.size()) - 1;
    const std::uint64_t to_check = is_new ? all : (changed & needs_check_ & all) | swapped_;
    bool replans = is_new || (changed & LaunchSettings::resized) != 0 || device_index_ != queue.device_index;
    bool moves_memory = is_new || swapped_ != 0;
    for (std::uint64_t rest = to_check; rest != 0; rest &= rest - 1) {
        const auto index = static_cast<std::size_t>(std::countr_zero(rest));
        if (!check_argument(index)) {
            return false;
        }
        replans = replans || args_[index]->type->kind == ArgKind::local;
        moves_memory = moves_memory || holds_object(args_[index]->type->kind);
    }
    if (replans) {
        plan(queue.device_index);
    }
    if (ranges_.empty()) {
        return false;
    }
    unset_ |= is_new ? all : changed & all;
    command_.settings.changed = swapped_ = 0;
    generation_ = moves_memory ? UINT64_MAX : generation_;
    given_ = command_.settings.given;
    version_ = kernel_.version;
    return true;
}

bool LaunchReplay::lay_out() {
    const std::size_t count = kernel_.signature.params.size();
    const unsigned given = command_.settings.given;
    const std::size_t own_count = (given & LaunchSettings::has_args) != 0 ? command_.args.size() : 0;
    if (kernel_.substitute || !kernel_.reached.empty() || (given & LaunchSettings::has_named) != 0 ||
        own_count > count || count > LaunchSettings::counted_args) {
        return false;
    }
    args_.resize(count);
    driver_args_.resize(count);
    slots_.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
        args_[index] = index < own_count ? &command_.args[index] : &kernel_.bound[index];
    }
    from_bound_ = bit(count) - bit(own_count);
    needs_check_ = UINT64_MAX;
    unset_ = 0;
    if (kernel_.exposed) {
        give_back_driver_kernel();
    }
    stands_alone_ = own_ && from_bound_ == 0;
    return true;
}

bool LaunchReplay::check_argument(std::size_t index) {
    const Arg& arg = *args_[index];
    if (arg.type == nullptr || is_svm(arg.type->kind)) {
        return false;
    }
    const DriverArg& checked = driver_args_[index] =
        check_arg(kernel_.signature, index, arg, *kernel_.program->context);
    // The bytes of a large bound value move when it is replaced.
    const bool is_plain =
        checked.takes_any_value && ((from_bound_ & bit(index)) == 0 || checked.size <= sizeof arg.word);
    slots_[index] = {checked.size, is_plain ? arg.value() : checked.value()};
    needs_check_ &= is_plain ? ~bit(index) : UINT64_MAX;
    return arg.type->kind != ArgKind::image || memory_in(arg).handle;
}

void LaunchReplay::plan(std::size_t device_index) {
    std::size_t local_bytes = 0;
    for (std::size_t index = 0; index < args_.size(); ++index) {
        if (args_[index]->type->kind == ArgKind::local) {
            local_bytes = checked_add(local_bytes, driver_args_[index].size, "the size of local memory");
        }
    }
    const LaunchSettings settings = with_defaults(command_.settings, kernel_.defaults);
    const LaunchRequest request{settings, kernel_.limits[device_index],
                                kernel_.program->context->devices[device_index], local_bytes,
                                kernel_.signature};
    device_index_ = device_index;
    plan_launch(request, ranges_);
    if (ranges_.empty()) {
        return;
    }
    first_.has_more = ranges_.size() > 1;
    resize_ = (command_.settings.given & LaunchSettings::has_extent) != 0 ? ResizeRule::of(request, ranges_)
                                                                          : ResizeRule();
    const NdRange& first = ranges_.front();
    first_ = {first.rank, first_.has_more, first.offset_or_null(), first.global.data(),
              first.local_or_null()};
}

bool LaunchReplay::admit(DirectSender& sender) {
    if (generation_ == sender.generation()) {
        return true;
    }
    uses_.clear();
    for (const DriverArg& arg : driver_args_) {
        if (arg.use.tracker != nullptr) {
            uses_.push_back(arg.use);
        }
    }
    if (kernel_.launches) {
        uses_.push_back(kernel_.use_by_launch());
    }
    const std::uint64_t admitted_in = sender.admit(uses_);
    if (admitted_in == 0) {
        return false;
    }
    generation_ = admitted_in;
    for (std::size_t index = 0; index < args_.size(); ++index) {
        // Host memory that is aligned for this parameter may not be for another.
        if (const Arg& arg = *args_[index];
            arg.type->kind == ArgKind::buffer &&
            reinterpret_cast<std::uintptr_t>(memory_in(arg).host_pointer) % alignof(long16) == 0) {
            MemoryState& memory = memory_in(arg);
            memory.readable_in.store(admitted_in, std::memory_order_relaxed);
            if (driver_args_[index].use.writes || has_any(memory.flags, MemFlags::read_only)) {
                memory.usable_in.store(admitted_in, std::memory_order_relaxed);
            }
        }
    }
    return true;
}

OCLPP_NOINLINE void LaunchReplay::take_driver_kernel() noexcept {
    unset_ = bit(args_.size()) - 1;
    if (!kernel_.exposed && ++times_displaced_ == patience) {
        try {
            std::vector<Handle<cl_kernel>>& spares = kernel_.spare_driver_kernels;
            if (spares.empty() && kernel_.driver_kernels_made < most_driver_kernels) {
                spares.reserve(++kernel_.driver_kernels_made);
                spares.push_back(create_kernel(*kernel_.program, kernel_.signature.name));
            }
            if (!spares.empty()) {
                own_ = std::move(spares.back());
                spares.pop_back();
                raw_ = own_.get();
                loaded_ = &own_loaded_;
                stands_alone_ = from_bound_ == 0;
                return;
            }
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the kernel's own will go on serving
        }
    }
    // Raw calls may set the arguments of an exposed kernel at any time.
    kernel_.loaded = kernel_.exposed ? nullptr : this;
}

void LaunchReplay::give_back_driver_kernel() noexcept {
    if (own_) {
        kernel_.spare_driver_kernels.push_back(std::move(own_));
        raw_ = kernel_.handle.get();
        loaded_ = &kernel_.loaded;
    }
}

/// A failure here throws, since part of the launch has been made.
OCLPP_NOINLINE void LaunchReplay::launch_rest(const DirectSender& sender) const {
    for (const NdRange& range : std::span(ranges_).subspan(1)) {
        if (const cl_int status = enqueue(sender.queue().handle.get(), raw_, range, 0, nullptr, nullptr);
            status != CL_SUCCESS) {
            throw_launch_refused(kernel_, range, status);
        }
    }
}

} // namespace oclpp::detail
