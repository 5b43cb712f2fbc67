#pragma once

#include <oclpp/program/image_args.hpp>
#include <oclpp/program/svm_args.hpp>
#include <oclpp/program/work_size.hpp>

namespace oclpp {
namespace detail {

class KernelOp;
class LaunchReplay;

/// The part of a kernel's state that inline code reads.
struct KernelHead : Shared {
    std::atomic<KernelOp*> spare_command = nullptr;
};

/// A list of argument types. Its address identifies the list.
struct ArgShape {
    std::span<const ArgType* const> types;
    /// Lets go of the objects among such arguments.
    void (*release)(Arg* args) noexcept;
};

template <class... Args>
struct ShapeOf {
    static void release([[maybe_unused]] Arg* args) noexcept {
        ((holds_object(ArgTraits<Args>::type.kind) ? args->object.reset() : void(), ++args), ...);
    }
    static constexpr std::array<const ArgType*, sizeof...(Args)> types{&ArgTraits<Args>::type...};
    static constexpr ArgShape shape{types, release};
};

/// A kernel keeps the last one of these that was dropped, and hands it out again with its values still in
/// place. So a launch in a loop allocates nothing, and the setters find out what has changed as they go.
class OCLPP_API KernelOp final : public Operation {
public:
    ~KernelOp() override;

    [[nodiscard]] OCLPP_INLINE static KernelOp* make(const Ref<KernelHead>& state,
                                                     const Queue& default_queue) {
        KernelHead* const head = state.get();
        KernelOp* operation =
            head != nullptr ? head->spare_command.exchange(nullptr, std::memory_order_acquire) : nullptr;
        if (operation == nullptr) [[unlikely]] {
            operation = make_new(state);
        }
        head->add_ref();
        // Constructed over the empty one, which spares the launch a test.
        new (&operation->queue) Queue(default_queue);
        return operation;
    }

    [[nodiscard]] Operation* clone() const override;
    [[nodiscard]] Operation* snapshot() const override;
    void dispose() noexcept override;
    [[nodiscard]] Replay* make_replay() const override;
    [[nodiscard]] bool try_send_directly(Site site) const override;
    static constexpr bool can_be_its_snapshot = false;

    template <class... Args>
    OCLPP_INLINE void set_args(const Args&... values) {
        if constexpr ((SingleArg<Args> && ...)) {
            if (shape != &ShapeOf<Args...>::shape || (settings.given & LaunchSettings::has_args) != 0)
                [[unlikely]] {
                reshape(&ShapeOf<Args...>::shape);
            }
            settings.given |= LaunchSettings::has_args;
            store(std::index_sequence_for<Args...>(), values...);
        } else {
            std::size_t count = 0;
            (put(untyped(values), count), ...);
            end_groups(count);
        }
    }
    void set_named(const ParamKey& key, Arg arg, Site site);
    void add_reached(Arg target);

    /// Counted, except while this is the kernel's spare.
    KernelHead* kernel;
    LaunchSettings settings;
    /// Null if `args` came from groups.
    const ArgShape* shape = nullptr;
    std::vector<Arg> args;
    std::vector<std::pair<std::size_t, Arg>> named;
    std::vector<Arg> reached;

private:
    explicit KernelOp(KernelHead& of);
    KernelOp(const KernelOp& other);
    /// Throws Error if the kernel is an empty handle.
    OCLPP_NEVER_NULL static KernelOp* make_new(const Ref<KernelHead>& state);

    void reshape(const ArgShape* to);
    /// These compare what they store with what was there, as `store` does, and advance `index`.
    void put(const Arg& arg, std::size_t& index);
    void put(const ArgGroup& group, std::size_t& index);
    void end_groups(std::size_t count);

    template <std::size_t... Index, class... Args>
    OCLPP_INLINE void store(std::index_sequence<Index...> /*indices*/, const Args&... values) {
        [[maybe_unused]] Arg* const stored = args.data();
        ((ArgTraits<Args>::store(stored[Index], values)
              ? void(settings.changed |= LaunchSettings::bit_of(Index))
              : void()),
         ...);
    }

    /// Made by the first `try_send_directly`. The lock of the command's queue guards it.
    mutable LaunchReplay* replay_ = nullptr;
};

} // namespace detail

/// The options of a launch.
template <class Derived>
class LaunchCommand : public Command<Derived, detail::KernelOp>, public WorkSizeOptions<Derived> {
public:
    /// The first arguments, for this command alone. A second call replaces them.
    template <KernelArg... Args>
    OCLPP_INLINE Derived& args(const Args&... values) & {
        Derived::template check_args<Args...>();
        this->op().set_args(values...);
        return this->self();
    }
    template <KernelArg... Args>
    OCLPP_INLINE Derived args(const Args&... values) && {
        return std::move(args(values...));
    }

    /// One argument by name or index, for this command alone. It takes precedence over `args`.
    template <detail::SingleArg T>
    Derived& arg(const ParamKey& key, const T& value, Site site = Site::current()) & {
        this->op().set_named(key, detail::make_arg(value), site);
        return this->self();
    }
    template <detail::SingleArg T>
    Derived arg(const ParamKey& key, const T& value, Site site = Site::current()) && {
        return std::move(arg(key, value, site));
    }

    /// Adds shared virtual memory that the kernel gets to through pointers stored in its arguments. The
    /// driver has to be told, and the command keeps it alive and counts as writing it. An allocator is read
    /// at `enq`.
    template <SvmTarget... Targets>
    Derived& reaches(const Targets&... targets) & {
        (this->op().add_reached(detail::target_arg(targets)), ...);
        return this->self();
    }
    template <SvmTarget... Targets>
    Derived reaches(const Targets&... targets) && {
        return std::move(reaches(targets...));
    }

protected:
    OCLPP_INLINE explicit LaunchCommand(detail::KernelOp* operation)
        : Command<Derived, detail::KernelOp>(operation) {}

private:
    friend WorkSizeOptions<Derived>;
    OCLPP_INLINE detail::LaunchSettings& settings() { return this->op().settings; }
};

/// One launch of a kernel. It does not block. What it doesn't set comes from the kernel: the bound arguments
/// as they are at `enq`, and the default work sizes. `enq` throws ArgError for a wrong or missing argument.
class [[nodiscard]] KernelCmd : public LaunchCommand<KernelCmd> {
    friend detail::Internals;
    friend LaunchCommand;

    OCLPP_INLINE explicit KernelCmd(detail::KernelOp* operation) : LaunchCommand(operation) {}
    /// The signature is known only at run time.
    template <class... Args>
    OCLPP_INLINE static void check_args() {}
};

} // namespace oclpp
