#include "memory/memory_state.hpp"
#include "program/arguments/arg_check.hpp"
#include "program/kernel_state.hpp"
#include "program/launch/prepared_launch.hpp"
#include "program/launch/svm_launch.hpp"
#include "runtime/event_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/driver_event.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/validate.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// One run of a kernel command: its own arguments and the bound ones, as they were when it was enqueued.
class LaunchSnapshot final : public Cloneable<LaunchSnapshot> {
public:
    void take(const KernelOp& command) {
        kernel_ = Ref<KernelState>(static_cast<KernelState*>(command.kernel));
        queue = command.queue;
        own_queue = command.own_queue;
        extras = command.extras;
        KernelState& kernel = *kernel_;
        const std::size_t own_count =
            (command.settings.given & LaunchSettings::has_args) != 0 ? command.args.size() : 0;
        const std::size_t count = kernel.signature.params.size();
        if (own_count > count) {
            throw ArgError(CL_INVALID_KERNEL_ARGS,
                           cat("kernel '", kernel.signature.name, "' takes ", counted(count, "argument"),
                               ", but got ", own_count, ": ", kernel.signature));
        }
        args_.resize(count);
        {
            const Locked lock(kernel.mutex);
            for (std::size_t index = 0; index < count; ++index) {
                args_[index] = index < own_count ? command.args[index] : kernel.bound[index];
            }
            reached_ = kernel.reached;
            settings_ = with_defaults(command.settings, kernel.defaults);
        }
        for (const auto& [index, arg] : command.named) {
            args_[index] = arg;
        }
        reached_.insert(reached_.end(), command.reached.begin(), command.reached.end());
    }

    void dispose() noexcept override {
        for (Arg& arg : args_) {
            arg.object.reset();
        }
        reached_.clear();
        svm_.clear();
        if (replaced_) {
            reporting([this] { kernel_->retire({std::move(replaced_)}); });
        }
        queue = {};
        extras.reset();
        const Ref<KernelState> owner = std::move(kernel_);
        delete owner->spare_launch.exchange(this, std::memory_order_acq_rel);
    }

    void prepare(QueueState& target) override {
        KernelState& kernel = *kernel_;
        plan.name = kernel.interned_name;
        require_same_context(*kernel.program->context, "the kernel", *target.context(), "the queue");
        plan.uses.clear();
        plan.on_host = false;
        plan.host = Plan::Host::none;
        driver_args_.assign(args_.size(), {});
        std::size_t local_bytes = 0;
        for (std::size_t index = 0; index < args_.size(); ++index) {
            if (args_[index].type == nullptr) {
                check_may_be_missing(index);
                continue;
            }
            const DriverArg& arg = driver_args_[index] =
                check_arg(kernel.signature, index, args_[index], *target.context());
            if (arg.is_address) {
                svm_.add(static_cast<MemoryState*>(args_[index].object.get()));
            }
            if (arg.use.tracker != nullptr) {
                plan.uses.push_back(arg.use);
            } else if (args_[index].type->kind == ArgKind::local) {
                local_bytes = checked_add(local_bytes, arg.size, "the size of local memory");
            }
        }
        for (const Arg& reached : reached_) {
            svm_.add_reached(reached, kernel, plan.uses);
        }
        try {
            plan_launch({settings_, kernel.limits[target.device_index()], target.device(), local_bytes,
                         kernel.signature},
                        ranges_);
        } catch (Error& error) {
            error.prefix(cat("kernel '", kernel.signature.name, "': "));
            throw;
        }
        if (ranges_.empty()) {
            plan.uses.clear();
            return;
        }
        refuse_empty_images();
        if (kernel.launches) {
            plan.uses.push_back(kernel.use_by_launch());
        }
        if (target.context()->checker) {
            plan.on_host = true;
            plan.host = Plan::Host::owned;
        }
    }

    void run_on_host(QueueState& target) override {
        target.context()->checker->launch(view(), target.device_index(), site_of_running_host_work());
    }

    [[nodiscard]] bool has_work() const noexcept { return !ranges_.empty(); }

    PreparedLaunch view() {
        const auto issue_with = [this](const QueueCore& on, std::span<const cl_mem> buffers) {
            for (std::size_t index = 0; index < buffers.size(); ++index) {
                driver_args_[index].word =
                    buffers[index] != nullptr ? to_word(buffers[index]) : driver_args_[index].word;
            }
            Issue calls(on, {}, Issue::Wants::event);
            issue(calls);
            wait_for_driver(on.handle.get(), calls.last().get(), WaitMode::driver);
        };
        return {*kernel_, args_,     driver_args_,        settings_,
                ranges_,  plan.uses, is_unordered(*this), issue_with};
    }

    void issue(Issue& issue) override {
        if (ranges_.empty()) {
            return;
        }
        KernelState& kernel = *kernel_;
        const Locked lock(kernel.mutex);
        kernel.loaded = nullptr;
        if (!svm_.empty()) {
            std::vector<bool> addresses;
            std::ranges::transform(driver_args_, std::back_inserter(addresses), &DriverArg::is_address);
            const bool all_given =
                std::ranges::none_of(args_, [](const Arg& arg) { return arg.type == nullptr; });
            cl_kernel raw = svm_.prepare_kernel(kernel, addresses, all_given, replaced_);
            set_args(kernel, raw);
            svm_.while_unmapped(issue, [&] { launch(issue, raw); });
            return;
        }
        set_args(kernel, kernel.handle.get());
        launch(issue, kernel.handle.get());
    }

private:
    void set_args(KernelState& kernel, cl_kernel raw) const OCLPP_REQUIRES(kernel.mutex) {
        for (cl_uint index = 0; index < args_.size(); ++index) {
            if (args_[index].type == nullptr) {
                continue;
            }
            const DriverArg& arg = driver_args_[index];
            kernel.set_outside[index] = false;
            const cl_int status = arg.is_address ? clSetKernelArgSVMPointer(raw, index, arg.elsewhere)
                                                 : clSetKernelArg(raw, index, arg.size, arg.value());
            if (status != CL_SUCCESS) {
                throw ArgError(status, cat(arg_prefix(kernel.signature, index), "the driver refused it with ",
                                           status_name(status)));
            }
        }
    }

    void launch(Issue& issue, cl_kernel kernel) const {
        for (const NdRange& range : ranges_) {
            issue.call({}, [&](cl_command_queue raw, cl_uint count, const cl_event* waits, cl_event* event) {
                const cl_int status = enqueue(raw, kernel, range, count, waits, event);
                if (status != CL_SUCCESS) {
                    throw_launch_refused(*kernel_, range, status);
                }
                return status;
            });
        }
    }

    /// An image with no pixels has no handle, and unlike a buffer's, an image's can't be null.
    void refuse_empty_images() const {
        for (std::size_t index = 0; index < args_.size(); ++index) {
            if (args_[index].type != nullptr && args_[index].type->kind == ArgKind::image &&
                !memory_in(args_[index]).handle) {
                throw ArgError(CL_INVALID_ARG_VALUE,
                               cat(arg_prefix(kernel_->signature, index),
                                   "the image has no pixels, so only a launch of no work-items can take it"));
            }
        }
    }

    void check_may_be_missing(std::size_t index) const {
        KernelState& kernel = *kernel_;
        const Locked lock(kernel.mutex);
        if (!kernel.set_outside[index]) {
            throw ArgError(CL_INVALID_KERNEL_ARGS,
                           cat(arg_prefix(kernel_->signature, index),
                               "missing; give it to args() or set_arg(): ", kernel_->signature));
        }
    }

    Ref<KernelState> kernel_;
    std::vector<Arg> args_;
    std::vector<Arg> reached_;
    SvmLaunch svm_;
    LaunchSettings settings_;
    std::vector<DriverArg> driver_args_;
    std::vector<NdRange> ranges_;
    /// A driver kernel that this launch has put out of use. It can't be retired under the queue's lock.
    Handle<cl_kernel> replaced_;
};

} // namespace

Operation* KernelOp::snapshot() const {
    auto& state = static_cast<KernelState&>(*kernel);
    if (state.substitute) {
        return state.substitute->snapshot(*this);
    }
    auto* spare =
        static_cast<LaunchSnapshot*>(state.spare_launch.exchange(nullptr, std::memory_order_acquire));
    Owned<LaunchSnapshot> launch(spare != nullptr ? spare : new LaunchSnapshot);
    launch->take(*this);
    return launch.release();
}

std::optional<PreparedLaunch> as_launch(Operation& run) {
    auto* const launch = dynamic_cast<LaunchSnapshot*>(&run);
    return launch != nullptr && launch->has_work() ? std::optional(launch->view()) : std::nullopt;
}

void throw_launch_refused(const KernelState& kernel, const NdRange& range, cl_int status) {
    const std::size_t group = range.has_local ? range.local[0] * range.local[1] * range.local[2] : 0;
    const std::size_t sure = kernel.limits.front().work_group_size;
    const std::string message =
        cat("kernel '", kernel.signature.name, "': the launch failed with ", status_name(status),
            group > sure ? cat("; a group of ", group, " work-items may need too many registers, while ",
                               sure, " always fit")
                         : "");
    if (status == CL_INVALID_KERNEL_ARGS) {
        throw ArgError(status, message + "; an argument is missing");
    }
    throw Error(status, message);
}

} // namespace oclpp::detail
