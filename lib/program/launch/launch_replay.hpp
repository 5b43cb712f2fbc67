#pragma once

#include "program/arguments/arg_check.hpp"
#include "program/kernel_state.hpp"
#include "program/launch/resize_rule.hpp"
#include "runtime/schedule/direct.hpp"

#include <bit>

namespace oclpp::detail {

/// Repeats the launch of one kernel command, and checks and sets only what has changed since the last time.
/// Every instruction of `send` is paid on each launch; `./dev bench instructions` counts them.
///
/// It sets its arguments on the kernel's own driver kernel. If other launches keep setting theirs there too,
/// as the steps of a chain or other threads do, it takes a driver kernel for itself.
class LaunchReplay final : public Replay {
public:
    explicit LaunchReplay(const KernelOp& command) noexcept
        : command_(command), kernel_(static_cast<KernelState&>(*command.kernel)), raw_(kernel_.handle.get()) {
    }
    ~LaunchReplay() override;

    bool renew(DirectSender& sender) noexcept override;

    OCLPP_INLINE bool send(DirectSender& sender) override {
        std::uint64_t changed = command_.settings.changed;
        if (!stands_alone_ || !is_current(sender, changed)) {
            const Locked lock(kernel_.mutex);
            changed = changes();
            if (!is_current(sender, changed) && !update(sender, std::exchange(changed, 0))) [[unlikely]] {
                return false;
            }
            if (*loaded_ != this) [[unlikely]] {
                take_driver_kernel();
            }
            if (!stands_alone_) {
                return launch(sender, changed | unset_);
            }
        }
        return launch(sender, changed | unset_);
    }

private:
    /// Where an argument's value lies, in the form that `clSetKernelArg` takes.
    struct Slot {
        std::size_t size = 0;
        const void* value = nullptr;
    };

    /// The bits of `LaunchSettings::changed`, for the command and the bound arguments together.
    OCLPP_INLINE std::uint64_t changes() noexcept OCLPP_REQUIRES(kernel_.mutex) {
        if (from_bound_ != 0 && seen_edits_ != kernel_.edits) {
            seen_edits_ = kernel_.edits;
            command_.settings.changed |= kernel_.edited & from_bound_;
        }
        return command_.settings.changed;
    }

    [[nodiscard]] OCLPP_INLINE bool is_current(const DirectSender& sender,
                                               std::uint64_t changed) const noexcept {
        return (changed & needs_check_) == 0 && generation_ == sender.generation() &&
               given_ == command_.settings.given &&
               version_ == kernel_.version.load(std::memory_order_relaxed);
    }

    OCLPP_INLINE bool launch(const DirectSender& sender, std::uint64_t to_set) {
        for (std::uint64_t rest = to_set; rest != 0; rest &= rest - 1) {
            const auto index = static_cast<cl_uint>(std::countr_zero(rest));
            if (clSetKernelArg(raw_, index, slots_[index].size, slots_[index].value) != CL_SUCCESS)
                [[unlikely]] {
                return false;
            }
        }
        command_.settings.changed = unset_ = 0;
        if (clEnqueueNDRangeKernel(sender.queue().handle.get(), raw_, first_.rank, first_.offset,
                                   first_.global, first_.local, 0, nullptr, nullptr) != CL_SUCCESS)
            [[unlikely]] {
            return false;
        }
        if (first_.has_more) [[unlikely]] {
            launch_rest(sender);
        }
        return true;
    }

    /// Takes in the changes, so that only `unset_` is left of them. False if the launch needs `submit`.
    bool update(DirectSender& sender, std::uint64_t changed) noexcept OCLPP_REQUIRES(kernel_.mutex);
    /// Does that for the commonest changes of an argument, with no new admission. False if it takes more.
    bool take_quickly(std::size_t index) noexcept;
    bool validate_and_admit(DirectSender& sender, std::uint64_t changed) noexcept
        OCLPP_REQUIRES(kernel_.mutex);
    bool validate(const QueueCore& queue, std::uint64_t changed) OCLPP_REQUIRES(kernel_.mutex);
    bool lay_out() OCLPP_REQUIRES(kernel_.mutex);
    bool check_argument(std::size_t index);
    void plan(std::size_t device_index) OCLPP_REQUIRES(kernel_.mutex);
    bool admit(DirectSender& sender);

    void take_driver_kernel() noexcept OCLPP_REQUIRES(kernel_.mutex);
    void give_back_driver_kernel() noexcept OCLPP_REQUIRES(kernel_.mutex);
    void launch_rest(const DirectSender& sender) const;

    const KernelOp& command_;
    KernelState& kernel_;

    // What the launch was validated and admitted for.
    std::uint64_t generation_ = UINT64_MAX;
    std::uint64_t version_ = 0;
    std::uint64_t seen_edits_ = 0;
    unsigned given_ = 0;
    std::size_t device_index_ = 0;

    // Each of these has the bits of `LaunchSettings::changed`.
    /// The changes that need a look. The others are of values that fit whatever they are.
    std::uint64_t needs_check_ = UINT64_MAX;
    /// The arguments that come from the kernel and not from the command.
    std::uint64_t from_bound_ = 0;
    /// The arguments that are checked, and that the driver's kernel has yet to be given.
    std::uint64_t unset_ = 0;
    /// The buffers that were swapped with no check, so that their `use` is an earlier buffer's.
    std::uint64_t swapped_ = 0;

    std::vector<const Arg*> args_;
    std::vector<DriverArg> driver_args_;
    std::vector<Slot> slots_;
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

    /// The driver's kernel, and where it is noted whose arguments that has.
    cl_kernel raw_;
    const void** loaded_ = &kernel_.loaded;
    Handle<cl_kernel> own_;
    const void* own_loaded_ = this;
    unsigned times_displaced_ = 0;
    /// It has its own driver kernel and no bound arguments, and so needs the kernel's lock only to validate.
    bool stands_alone_ = false;
};

} // namespace oclpp::detail
