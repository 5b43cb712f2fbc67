#include "offload/recording_kernel.hpp"

#include "program/arguments/arg_check.hpp"
#include "program/kernel_state.hpp"
#include "runtime/queue_state.hpp"

#include <algorithm>
#include <map>

namespace oclpp::detail {
namespace {

/// Indices from here on stand for names. No device takes so many parameters.
constexpr std::size_t first_name = std::size_t{1} << 16U;

/// A kernel's arguments by index, and the names behind the high indices.
struct Arguments {
    std::map<std::size_t, Arg> by_index;
    std::vector<std::string> names;
};

/// Checks what needs no signature.
DriverArg check_alone(const Instance& instance, std::size_t index, const Arguments& all, const Arg& arg,
                      const ContextState& context) {
    const bool named = index >= first_name;
    Signature signature{.name = instance.kernel, .params = std::vector<Param>(named ? 1 : index + 1)};
    signature.params.back().name = named ? all.names[index - first_name] : "";
    return check_arg(signature, signature.params.size() - 1, arg, context);
}

class RecordOp final : public Cloneable<RecordOp> {
public:
    RecordOp(const KernelOp& command, Instance instance, Arguments args)
        : kernel_(static_cast<KernelState*>(command.kernel)), instance_(std::move(instance)),
          args_(std::move(args)) {
        queue = command.queue;
        own_queue = command.own_queue;
        extras = command.extras;
        KernelState& kernel = *kernel_;
        const Locked lock(kernel.mutex);
        settings_ = with_defaults(command.settings, kernel.defaults);
    }

    void prepare(QueueState& target) override {
        plan.name = kernel_->interned_name;
        require_same_context(*kernel_->program->context, "the kernel", *target.context(), "the queue");
        std::size_t local_bytes = 0;
        for (const auto& [index, arg] : args_.by_index) {
            const DriverArg checked = check_alone(instance_, index, args_, arg, *target.context());
            if (checked.use.tracker != nullptr) {
                plan.uses.push_back(checked.use);
            } else if (arg.type->kind == ArgKind::local) {
                local_bytes = checked_add(local_bytes, checked.size, "the size of local memory");
            }
        }
        const LaunchRequest request{settings_, kernel_->limits[target.device_index()], target.device(),
                                    local_bytes, kernel_->signature};
        // Without a local size, the kernel's own might yet make the launch right.
        if (std::vector<NdRange> ranges; (settings_.given & LaunchSettings::has_local) != 0) {
            plan_launch(request, ranges);
        } else {
            check_settings(request);
        }
        target_ = Internals::make<Queue>(Ref<QueueState>(&target));
    }

    void issue(Issue& /*issue*/) override {
        const auto given = [&](unsigned bit, const Dims& size) {
            return (settings_.given & bit) != 0 ? size : Dims();
        };
        offload::Launch launch{.kernel = instance_.kernel,
                               .instance = to_string(instance_),
                               .queue = target_,
                               .args = {},
                               .global_work_size = given(LaunchSettings::has_global, settings_.extent),
                               .groups = given(LaunchSettings::has_groups, settings_.extent),
                               .for_each = given(LaunchSettings::has_for_each, settings_.extent),
                               .local_work_size = given(LaunchSettings::has_local, settings_.local),
                               .global_work_offset = given(LaunchSettings::has_offset, settings_.offset)};
        for (const auto& [index, arg] : args_.by_index) {
            launch.args.push_back(
                index < first_name
                    ? Internals::make<offload::Argument>(index, "", arg)
                    : Internals::make<offload::Argument>(std::nullopt, args_.names[index - first_name], arg));
        }
        record(launch);
    }

private:
    Ref<KernelState> kernel_;
    Instance instance_;
    Arguments args_;
    LaunchSettings settings_;
    Queue target_;
};

class RecordingKernel final : public KernelSubstitute {
public:
    static Ref<KernelState> make(const Instance& instance, ContextState& context, Arguments bound) {
        const auto program = make_ref<ProgramState>(
            Handle<cl_program>(), context,
            ProgramFacts{.options = {}, .log = {}, .kernels = {{instance.kernel, {}}}});
        auto kernel = make_ref<KernelState>(Handle<cl_kernel>(), *program, program->facts.kernels.front());
        kernel->substitute = std::make_unique<RecordingKernel>(instance, context, std::move(bound));
        return kernel;
    }

    RecordingKernel(Instance instance, ContextState& context, Arguments bound)
        : instance_(std::move(instance)), context_(context), bound_(std::move(bound)) {}

    std::size_t index_of(const ParamKey& key) override {
        if (!key.by_name()) {
            if (key.index() >= first_name) {
                throw ArgError(CL_INVALID_ARG_INDEX, cat("no kernel has an argument at index ", key.index()));
            }
            return key.index();
        }
        const std::scoped_lock lock(mutex_);
        const auto position =
            static_cast<std::size_t>(std::ranges::find(bound_.names, key.name()) - bound_.names.begin());
        if (position == bound_.names.size()) {
            bound_.names.emplace_back(key.name());
        }
        return first_name + position;
    }

    void bind(const ParamKey& key, Arg arg) override {
        const std::size_t index = index_of(key);
        const std::scoped_lock lock(mutex_);
        if (arg.type != nullptr) {
            (void)check_alone(instance_, index, bound_, arg, context_);
        }
        // Swapped, so that the old buffer is let go of outside the lock.
        std::swap(bound_.by_index[index], arg);
        std::erase_if(bound_.by_index, [](const auto& entry) { return entry.second.type == nullptr; });
    }

    [[nodiscard]] Operation* snapshot(const KernelOp& command) const override {
        Arguments args = bound();
        if ((command.settings.given & LaunchSettings::has_args) != 0) {
            for (std::size_t index = 0; index < command.args.size(); ++index) {
                args.by_index[index] = command.args[index];
            }
        }
        for (const auto& [index, arg] : command.named) {
            args.by_index[index] = arg;
        }
        return new RecordOp(command, instance_, std::move(args));
    }

    [[nodiscard]] Ref<KernelState> clone() const override { return make(instance_, context_, bound()); }

private:
    [[nodiscard]] Arguments bound() const {
        const std::scoped_lock lock(mutex_);
        return bound_;
    }

    Instance instance_;
    ContextState& context_;
    mutable std::mutex mutex_;
    Arguments bound_;
};

} // namespace

Kernel recording_kernel(const Instance& instance, ContextState& context) {
    return Internals::make<Kernel>(Ref<KernelHead>(RecordingKernel::make(instance, context, {}).get()));
}

} // namespace oclpp::detail
