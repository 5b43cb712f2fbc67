#pragma once

#include <oclpp/program/kernel_cmd.hpp>
#include <oclpp/program/param.hpp>
#include <oclpp/program/program.hpp>

namespace oclpp {

class KernelBuilder;

/// What a kernel can do, and needs, on one device.
struct WorkGroupInfo {
    /// The most work-items that a group is sure to hold.
    std::size_t max_size = 0;
    /// Groups run best when their size is a multiple of this.
    std::size_t preferred_multiple = 0;
    /// Its `reqd_work_group_size`; no dimensions if it has none.
    Dims required_size;
    /// What the kernel declares itself, without Local arguments.
    std::uint64_t local_mem_bytes = 0;
    /// For each work-item.
    std::uint64_t private_mem_bytes = 0;
};

/// A kernel of a program, with bound arguments and default work sizes, which its copies share. Any number of
/// threads may launch it at once. It keeps the objects that are bound to it alive.
class OCLPP_API Kernel : public detail::Wrapper<Kernel, cl_kernel> {
    using Settings = detail::LaunchSettings;

public:
    Kernel() = default;
    [[nodiscard]] static KernelBuilder builder();

    [[nodiscard]] OCLPP_INLINE KernelCmd cmd() const {
        return detail::Internals::make<KernelCmd>(detail::KernelOp::make(state_, default_queue_));
    }
    /// Launches with the bound arguments and the default sizes.
    OCLPP_INLINE void enq(Site site = Site::current()) const { cmd().enq(site); }
    Future<void> enq_async(Site site = Site::current()) const { return cmd().enq_async(site); }

    /// Binds an argument. Throws ArgError, and keeps the old one, if there is no such parameter or it doesn't
    /// fit. By name, it throws Unsupported if the driver gave no signature.
    template <detail::SingleArg T>
    OCLPP_INLINE void set_arg(const ParamKey& key, const T& value, Site site = Site::current()) const {
        using Traits = detail::ArgTraits<T>;
        if constexpr (Traits::type.kind == detail::ArgKind::value &&
                      Traits::type.element.size <= sizeof(std::uint64_t)) {
            const std::uint64_t word = detail::to_word(value);
            if (key.by_name() || !replace_word(key.index(), Traits::type, word)) {
                bind_word(key, Traits::type, word, site);
            }
        } else {
            bind(key, detail::make_arg(value), site);
        }
    }
    /// Unbinds an argument, and so lets go of a buffer.
    void unset_arg(const ParamKey& key, Site site = Site::current()) const;

    /// Binds what every launch reaches, as `KernelCmd::reaches` adds for one. It replaces what was bound
    /// before.
    template <SvmTarget... Targets>
    void set_reached(const Targets&... targets) const {
        bind_reached({detail::target_arg(targets)...});
    }

    // These replace the default work sizes that the builder gave, for all copies of the handle. `Dims()`
    // takes one away.
    const Kernel& set_default_global_work_size(const Dims& size) const {
        return set_default_size(&Settings::extent, size, Settings::has_global);
    }
    const Kernel& set_default_groups(const Dims& count) const {
        return set_default_size(&Settings::extent, count, Settings::has_groups);
    }
    const Kernel& set_default_for_each(const Dims& count) const {
        return set_default_size(&Settings::extent, count, Settings::has_for_each);
    }
    const Kernel& set_default_local_work_size(const Dims& size) const {
        return set_default_size(&Settings::local, size, Settings::has_local);
    }
    const Kernel& set_default_global_work_offset(const Dims& first) const {
        return set_default_size(&Settings::offset, first, Settings::has_offset);
    }

    /// The queue of launches that name none; an empty Queue if there is none. Each handle has its own.
    [[nodiscard]] const Queue& default_queue() const noexcept { return default_queue_; }
    Kernel& set_default_queue(Queue queue, Site site = Site::current()) &;
    [[nodiscard]] Kernel set_default_queue(Queue queue, Site site = Site::current()) && {
        return std::move(set_default_queue(std::move(queue), site));
    }

    [[nodiscard]] std::string name() const;
    /// One for each parameter. `Param::checked` says what could be checked.
    [[nodiscard]] std::vector<Param> params() const;
    /// "saxpy(global float* y, global const float* x, float a)"
    [[nodiscard]] std::string signature() const;
    // These two read the program's source, with its headers, macros and helper functions. Where the compiler
    // decides a condition, both branches count.

    /// In how many dimensions it asks for the id of a work-item or of a work-group; at least 1. It is 0 if
    /// that can't be told, as when the dimension is a variable or there is no source.
    [[nodiscard]] std::size_t dimensions_used() const;
    /// The `read_image` and `write_image` functions that it gives a parameter to, such as "read_imagef".
    [[nodiscard]] std::vector<std::string> image_functions(const ParamKey& key,
                                                           Site site = Site::current()) const;

    [[nodiscard]] Program program() const;
    /// On `device`; by default on the default queue's, else the program's first.
    [[nodiscard]] WorkGroupInfo work_group_info(const Device& device = {}, Site site = Site::current()) const;

    /// A kernel of its own, with the same bound arguments, default sizes and default queue. For a foreign
    /// kernel with arguments that were set through its handle, it throws Unsupported before OpenCL 2.1.
    [[nodiscard]] Kernel clone(Site site = Site::current()) const;

    /// Since raw calls may set arguments behind its back, the kernel sets all of them anew in each launch
    /// from now on, which costs a little time.
    [[nodiscard]] cl_kernel handle() const noexcept;
    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    friend bool operator==(const Kernel& a, const Kernel& b) noexcept { return a.state_ == b.state_; }

private:
    friend detail::Internals;
    friend KernelBuilder;
    explicit Kernel(detail::Handle<cl_kernel> handle);
    explicit Kernel(detail::Ref<detail::KernelHead> state) : state_(std::move(state)) {}

    void bind(const ParamKey& key, detail::Arg arg, Site site) const;
    const Kernel& set_default_size(Dims Settings::* field, const Dims& size, unsigned bit) const;
    void bind_reached(std::vector<detail::Arg> targets) const;
    /// The quick way for a value whose predecessor had the same type. False if it did nothing.
    bool replace_word(std::size_t index, const detail::ArgType& type, std::uint64_t word) const noexcept;
    void bind_word(const ParamKey& key, const detail::ArgType& type, std::uint64_t word, Site site) const;

    detail::Ref<detail::KernelHead> state_;
    Queue default_queue_;
};

/// Needs a program and a name. The work sizes become the kernel's defaults.
class [[nodiscard]] OCLPP_API KernelBuilder : public WorkSizeOptions<KernelBuilder> {
public:
    KernelBuilder() = default;

    KernelBuilder& program(const Program& program) &;
    KernelBuilder program(const Program& program) && { return std::move(this->program(program)); }

    KernelBuilder& name(std::string_view name) &;
    KernelBuilder name(std::string_view name) && { return std::move(this->name(name)); }

    /// The default queue.
    KernelBuilder& queue(const Queue& queue) &;
    KernelBuilder queue(const Queue& queue) && { return std::move(this->queue(queue)); }

    /// Binds the next argument by position.
    template <KernelArg T>
    KernelBuilder& arg(const T& value) & {
        return args(value);
    }
    template <KernelArg T>
    KernelBuilder arg(const T& value) && {
        return std::move(args(value));
    }

    /// Binds the next several.
    template <KernelArg... Args>
    KernelBuilder& args(const Args&... values) & {
        (positional().append(detail::untyped(values)), ...);
        return *this;
    }
    template <KernelArg... Args>
    KernelBuilder args(const Args&... values) && {
        return std::move(args(values...));
    }

    /// Binds one by name or index. It takes no position, and takes precedence.
    template <detail::SingleArg T>
    KernelBuilder& arg(const ParamKey& key, const T& value) & {
        add_keyed(key, detail::make_arg(value));
        return *this;
    }
    template <detail::SingleArg T>
    KernelBuilder arg(const ParamKey& key, const T& value) && {
        return std::move(arg(key, value));
    }

    /// Throws Error, listing the program's kernels, if it has none of this name, and ArgError as `set_arg`
    /// does.
    [[nodiscard]] Kernel build(Site site = Site::current()) const;

private:
    friend WorkSizeOptions<KernelBuilder>;
    detail::LaunchSettings& settings();
    detail::ArgList& positional();
    void add_keyed(const ParamKey& key, const detail::Arg& arg);

    struct Spec;
    detail::Boxed<Spec> spec_;
};

inline KernelBuilder Kernel::builder() {
    return {};
}

OCLPP_API std::ostream& operator<<(std::ostream& out, const Kernel& kernel);

} // namespace oclpp
