#include "program/launch/launch_replay.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// The bits of the first `count` arguments.
constexpr std::uint64_t bits_of_first(std::size_t count) {
    return ((std::uint64_t{1} << count) - 1) << LaunchSettings::first_arg_bit;
}

/// A launch takes a driver kernel of its own when it has wanted one this often.
constexpr unsigned requests_before_own_kernel = 3;
constexpr std::size_t most_driver_kernels = 256;

} // namespace

LaunchReplay::~LaunchReplay() {
    const Locked lock(kernel_.mutex);
    give_back_driver_kernel();
    unload();
}

bool LaunchReplay::validate(DirectSender& sender) noexcept {
    return (step_ != Step::validate && generation_ == sender.generation() && version_ == kernel_.version) ||
           renew_slowly(sender);
}

OCLPP_NOINLINE bool LaunchReplay::renew_slowly(DirectSender& sender) noexcept {
    const Locked lock(kernel_.mutex);
    step_ = Step::validate;
    if (!validate_and_admit(sender)) {
        return false;
    }
    want_own_driver_kernel();
    if (own_ && (*loaded_ == this || set_all())) {
        const Step single = binds_objects_ ? Step::launch_under_lock : Step::launch;
        step_ = first_.has_more ? Step::launch_with_tails : single;
    }
    return true;
}

bool LaunchReplay::send(DirectSender& sender) {
    if (step_ == Step::launch_under_lock) {
        return send_under_lock(sender);
    }
    return step_ == Step::launch ? send_at_once(sender) : send_slowly(sender);
}

OCLPP_NOINLINE bool LaunchReplay::send_at_once(const DirectSender& sender) const noexcept {
    return launch_first(sender.queue());
}

OCLPP_NOINLINE bool LaunchReplay::send_under_lock(DirectSender& sender) {
    if (const Locked lock(kernel_.mutex); version_ == kernel_.version) [[likely]] {
        return launch_first(sender.queue());
    }
    return send_slowly(sender);
}

OCLPP_NOINLINE bool LaunchReplay::send_slowly(DirectSender& sender) {
    return renew_and_send(sender, command_.settings);
}

OCLPP_NOINLINE bool LaunchReplay::renew_and_send_on_own(DirectSender& sender) {
    const LaunchSettings& settings = command_.settings;
    const bool is_current = is_admitted(sender.queue(), settings) && own_loaded_ == this;
    if (is_current && !binds_objects_ && version_ == kernel_.version && set_changed(settings)) {
        return launch(sender.queue());
    }
    const Locked lock(kernel_.mutex);
    return is_current && take_edits(settings) && set_changed(settings) ? launch(sender.queue())
                                                                       : validate_and_launch(sender);
}

OCLPP_NOINLINE bool LaunchReplay::resize(const LaunchSettings& settings) noexcept {
    return (settings.changed & LaunchSettings::reshaped) == 0 &&
           resize_.apply(settings.extent, ranges_.data(), first_.has_more);
}

OCLPP_NOINLINE cl_int LaunchReplay::set_if_known_to_fit(cl_uint index, const Arg& arg) noexcept {
    const DriverArg& checked = driver_args_[index];
    driver_args_are_old_ = true;
    if (checked.admitted_in == nullptr) {
        return arg.word < checked.converts_plainly_below
                   ? clSetKernelArg(raw_, index, checked.size, &arg.word)
                   : CL_INVALID_ARG_VALUE;
    }
    const auto* const memory = static_cast<const MemoryState*>(arg.object.get());
    if (memory == nullptr || (memory->*checked.admitted_in).load(std::memory_order_relaxed) != generation_) {
        return CL_INVALID_ARG_VALUE;
    }
    return clSetKernelArg(raw_, index, sizeof(cl_mem), static_cast<const void*>(memory->handle.address()));
}

/// A failure here throws, since part of the launch has been made.
OCLPP_NOINLINE void LaunchReplay::launch_rest(const QueueCore& queue) const {
    for (const NdRange& range : std::span(ranges_).subspan(1)) {
        if (const cl_int status = enqueue(queue.handle.get(), raw_, range, 0, nullptr, nullptr);
            status != CL_SUCCESS) {
            throw_launch_refused(kernel_, range, status);
        }
    }
}

OCLPP_NOINLINE bool LaunchReplay::validate_and_launch(DirectSender& sender) {
    if (*loaded_ != this && *loaded_ != nullptr) {
        want_own_driver_kernel();
    }
    if (!validate_and_admit(sender) || !(*loaded_ == this ? set_changed(command_.settings) : set_all())) {
        return false;
    }
    if (!own_ || binds_objects_) {
        return launch(sender.queue());
    }
    const Unlocked unlocked(kernel_.mutex);
    return launch(sender.queue());
}

bool LaunchReplay::validate_and_admit(DirectSender& sender) noexcept {
    try {
        return sender.is_possible() && validate(sender.queue()) && admit(sender);
    } catch (...) {
        return false;
    }
}

bool LaunchReplay::validate(const QueueCore& queue) {
    const bool was_reshaped = !take_edits(command_.settings);
    const std::uint64_t changed = command_.settings.changed;
    const bool is_new =
        was_reshaped || (changed & LaunchSettings::reshaped) != 0 || given_ != command_.settings.given;
    // Unless this returns true, the next call starts from nothing.
    version_ = 0;
    if (queue.context != kernel_.program->context || (is_new && !lay_out())) {
        return false;
    }
    const auto is_local = [](const Arg* arg) { return arg->type->kind == ArgKind::local; };
    if (!check_arguments(is_new, changed)) {
        return false;
    }
    if (is_new || (changed != 0 && std::ranges::any_of(args_, is_local)) ||
        (changed & LaunchSettings::resized) != 0 || device_index_ != queue.device_index) {
        plan(queue.device_index);
    }
    if (ranges_.empty()) {
        return false;
    }
    driver_args_are_old_ = false;
    command_.settings.changed = *loaded_ == this ? changed & bits_of_first(args_.size()) : 0;
    given_ = command_.settings.given;
    version_ = kernel_.version;
    return true;
}

bool LaunchReplay::lay_out() {
    const std::size_t count = kernel_.signature.params.size();
    const unsigned given = command_.settings.given;
    const std::size_t own_count = (given & LaunchSettings::has_args) != 0 ? command_.args.size() : 0;
    if (kernel_.substitute || !kernel_.reached.empty() ||
        (given & LaunchSettings::has_named_or_reached) != 0 || own_count > count ||
        count > LaunchSettings::counted_args) {
        return false;
    }
    args_.resize(count);
    driver_args_.resize(count);
    slots_.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
        args_[index] = index < own_count ? &command_.args[index] : &kernel_.bound[index];
    }
    from_bound_ = bits_of_first(count) - bits_of_first(own_count);
    binds_objects_ = std::ranges::any_of(std::span(args_).subspan(own_count), [](const Arg* arg) {
        return arg->type != nullptr && holds_object(arg->type->kind);
    });
    unload();
    if (kernel_.exposed) {
        give_back_driver_kernel();
    }
    return true;
}

bool LaunchReplay::check_arguments(bool all, std::uint64_t changed) {
    for (std::size_t index = 0; index < args_.size(); ++index) {
        const bool has_changed = (changed & LaunchSettings::bit_of(index)) != 0;
        if (all || (slots_[index].size == 0 && (has_changed || driver_args_are_old_))) {
            if (!check_argument(index)) {
                return false;
            }
            generation_ = all || holds_object(args_[index]->type->kind) ? UINT64_MAX : generation_;
        }
        if (has_changed && (slots_[index].size == 0 || (from_bound_ & LaunchSettings::bit_of(index)) != 0)) {
            unload();
        }
    }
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
    const bool is_plain = checked.takes_any_value && ((from_bound_ & LaunchSettings::bit_of(index)) == 0 ||
                                                      checked.size <= sizeof arg.word);
    slots_[index] = is_plain ? Slot{checked.size, arg.value()} : Slot{0, &arg};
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
    generation_ = admitted_in != 0 ? admitted_in : UINT64_MAX;
    if (admitted_in == 0) {
        return false;
    }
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

bool LaunchReplay::set_all() noexcept {
    *loaded_ = nullptr;
    for (cl_uint index = 0; index < args_.size(); ++index) {
        const DriverArg& checked = driver_args_[index];
        kernel_.set_outside[index] = false;
        if (clSetKernelArg(raw_, index, checked.size,
                           slots_[index].size != 0 ? slots_[index].source : checked.value()) != CL_SUCCESS) {
            return false;
        }
    }
    command_.settings.changed = 0;
    // Raw calls may set the arguments of an exposed kernel at any time.
    *loaded_ = kernel_.exposed ? nullptr : this;
    return true;
}

void LaunchReplay::want_own_driver_kernel() noexcept {
    if (own_ || kernel_.exposed || ++times_wanted_ != requests_before_own_kernel) {
        return;
    }
    std::vector<Handle<cl_kernel>>& spares = kernel_.spare_driver_kernels;
    try {
        if (spares.empty() && kernel_.driver_kernels_made < most_driver_kernels) {
            spares.reserve(++kernel_.driver_kernels_made);
            spares.push_back(create_kernel(*kernel_.program, kernel_.signature.name));
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the kernel's own will go on serving
    }
    if (!spares.empty()) {
        unload();
        own_ = std::move(spares.back());
        spares.pop_back();
        raw_ = own_.get();
        loaded_ = &own_loaded_;
    }
}

void LaunchReplay::give_back_driver_kernel() noexcept {
    if (own_) {
        kernel_.spare_driver_kernels.push_back(std::move(own_));
        raw_ = kernel_.handle.get();
        loaded_ = &kernel_.loaded;
    }
}

} // namespace oclpp::detail
