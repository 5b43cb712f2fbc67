#pragma once

#include "program/arguments/arg_check.hpp"
#include "program/kernel_state.hpp"
#include "program/launch/resize_rule.hpp"
#include "runtime/schedule/direct.hpp"

#include <bit>

namespace oclpp::detail {

/// Repeats the launch of one kernel command, and checks and sets only what has changed since the last time.
/// Every instruction in this header is paid on each launch; `./dev bench instructions` counts them.
///
/// At first it sets its arguments on the kernel's driver kernel. If it keeps finding another launch's there,
/// or is a step of a chain that keeps running, it takes a driver kernel of its own. That keeps its arguments,
/// and needs no lock unless objects are bound.
class LaunchReplay final : public Replay {
public:
    explicit LaunchReplay(const KernelOp& command) noexcept
        : command_(command), kernel_(static_cast<KernelState&>(*command.kernel)), raw_(kernel_.handle.get()) {
    }
    ~LaunchReplay() override;

    bool validate(DirectSender& sender) noexcept override;
    bool send(DirectSender& sender) override;

    /// Does the work of `validate` and `send`. `settings` are the command's.
    OCLPP_INLINE bool renew_and_send(DirectSender& sender, const LaunchSettings& settings) {
        if (own_) [[unlikely]] {
            return renew_and_send_on_own(sender);
        }
        const Locked lock(kernel_.mutex);
        if (!is_admitted(sender.queue(), settings) || kernel_.loaded != this || !take_edits(settings) ||
            !set_changed(settings)) [[unlikely]] {
            return validate_and_launch(sender);
        }
        return launch(sender.queue());
    }

private:
    /// A plain value, which fits its parameter whatever it is: its size and its place. Else 0 and the Arg, if
    /// any.
    struct Slot {
        std::size_t size = 0;
        const void* source = nullptr;
    };

    [[nodiscard]] OCLPP_INLINE bool is_admitted(const QueueCore& queue,
                                                const LaunchSettings& settings) const noexcept {
        return generation_ == queue.generation.load(std::memory_order_acquire) && given_ == settings.given;
    }

    /// Counts the bound arguments that may have been replaced as changed. False if more has happened to the
    /// kernel.
    OCLPP_INLINE bool take_edits(const LaunchSettings& settings) noexcept OCLPP_REQUIRES(kernel_.mutex) {
        if (const std::uint64_t version = kernel_.version.load(std::memory_order_relaxed);
            version != version_) [[unlikely]] {
            if (version_ < kernel_.last_reshaped) [[unlikely]] {
                return false;
            }
            version_ = version;
            settings.changed |= kernel_.edited & from_bound_;
        }
        return true;
    }

    /// Gives the driver's kernel the commonest changes. False if one of them has to be validated.
    OCLPP_INLINE bool set_changed(const LaunchSettings& settings) noexcept {
        std::uint64_t changed = settings.changed;
        if ((changed & (LaunchSettings::reshaped | LaunchSettings::resized)) != 0 && !resize(settings))
            [[unlikely]] {
            return false;
        }
        for (changed >>= LaunchSettings::first_arg_bit; changed != 0; changed &= changed - 1) {
            const auto index = static_cast<cl_uint>(std::countr_zero(changed));
            const Slot& slot = slots_[index];
            const cl_int status = slot.size != 0
                                      ? clSetKernelArg(raw_, index, slot.size, slot.source)
                                      : set_if_known_to_fit(index, *static_cast<const Arg*>(slot.source));
            if (status != CL_SUCCESS) [[unlikely]] {
                return false;
            }
        }
        settings.changed = 0;
        return true;
    }

    [[nodiscard]] OCLPP_INLINE bool launch_first(const QueueCore& queue) const noexcept {
        return clEnqueueNDRangeKernel(queue.handle.get(), raw_, first_.rank, first_.offset, first_.global,
                                      first_.local, 0, nullptr, nullptr) == CL_SUCCESS;
    }

    [[nodiscard]] OCLPP_INLINE bool launch(const QueueCore& queue) const {
        if (!launch_first(queue)) [[unlikely]] {
            return false;
        }
        if (first_.has_more) [[unlikely]] {
            launch_rest(queue);
        }
        return true;
    }

    /// Sets a buffer that the queue's present generation has admitted, or a small integer that is converted.
    cl_int set_if_known_to_fit(cl_uint index, const Arg& arg) noexcept;
    bool resize(const LaunchSettings& settings) noexcept;
    void launch_rest(const QueueCore& queue) const;
    bool renew_slowly(DirectSender& sender) noexcept;
    bool renew_and_send_on_own(DirectSender& sender);
    [[nodiscard]] bool send_at_once(const DirectSender& sender) const noexcept;
    bool send_under_lock(DirectSender& sender);
    bool send_slowly(DirectSender& sender);
    bool validate_and_launch(DirectSender& sender) OCLPP_REQUIRES(kernel_.mutex);

    /// Leaves only the changes of the command's own plain values. False if the launch needs `submit`.
    bool validate_and_admit(DirectSender& sender) noexcept OCLPP_REQUIRES(kernel_.mutex);
    bool validate(const QueueCore& queue) OCLPP_REQUIRES(kernel_.mutex);
    bool lay_out() OCLPP_REQUIRES(kernel_.mutex);
    bool check_arguments(bool all, std::uint64_t changed);
    bool check_argument(std::size_t index);
    void plan(std::size_t device_index) OCLPP_REQUIRES(kernel_.mutex);
    bool admit(DirectSender& sender);

    bool set_all() noexcept OCLPP_REQUIRES(kernel_.mutex);
    void unload() noexcept { *loaded_ = *loaded_ == this ? nullptr : *loaded_; }
    void want_own_driver_kernel() noexcept OCLPP_REQUIRES(kernel_.mutex);
    void give_back_driver_kernel() noexcept OCLPP_REQUIRES(kernel_.mutex);

    const KernelOp& command_;
    KernelState& kernel_;

    // What the launch was validated and admitted for.
    std::uint64_t generation_ = UINT64_MAX;
    std::uint64_t version_ = 0;
    unsigned given_ = 0;
    std::size_t device_index_ = 0;
    /// The bits of the arguments that come from the kernel and not from the command.
    std::uint64_t from_bound_ = 0;
    /// One of those is an object, which only the kernel's lock keeps alive during a launch.
    bool binds_objects_ = false;

    std::vector<const Arg*> args_;
    std::vector<Slot> slots_;
    std::vector<DriverArg> driver_args_;
    /// Arguments have been set since `driver_args_` were made.
    bool driver_args_are_old_ = false;
    std::vector<Use> uses_;
    std::vector<NdRange> ranges_;
    ResizeRule resize_;
    /// The arguments for the first of the ranges.
    struct {
        cl_uint rank = 0;
        bool has_more = false;
        const std::size_t* offset = nullptr;
        const std::size_t* global = nullptr;
        const std::size_t* local = nullptr;
    } first_;

    /// The driver's kernel, and the note of whose arguments that has.
    cl_kernel raw_;
    const void** loaded_ = &kernel_.loaded;
    Handle<cl_kernel> own_;
    const void* own_loaded_ = nullptr;
    unsigned times_wanted_ = 0;
    /// What is left to do for a step of a chain, as long as the generation and the version stay.
    enum class Step : std::uint8_t {
        validate,
        launch,
        launch_under_lock,
        launch_with_tails
    } step_ = Step::validate;
};

} // namespace oclpp::detail
