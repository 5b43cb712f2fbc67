#pragma once

#include <oclpp/offload/bundle.hpp>
#include <oclpp/offload/instance.hpp>
#include <oclpp/program/arg_match.hpp>

namespace oclpp {
namespace offload {

/// A launch whose `args` must be all of the kernel's arguments, of types that fit, or it does not compile.
/// Values, and arguments from an ArgSet or lent data on, are checked at `enq` as for any KernelCmd.
template <class Signature>
class [[nodiscard]] TypedCmd : public LaunchCommand<TypedCmd<Signature>> {
public:
    operator KernelCmd() && {
        (void)this->op();
        return detail::Internals::make<KernelCmd>(detail::Internals::state(*this).release());
    }
    operator KernelCmd() const& { return TypedCmd(*this); }

private:
    friend detail::Internals;
    friend LaunchCommand<TypedCmd>;

    OCLPP_INLINE explicit TypedCmd(detail::KernelOp* operation) : LaunchCommand<TypedCmd>(operation) {}
    template <class... Args>
    OCLPP_INLINE static void check_args() {
        static_assert(Signature::template takes<Args...>());
    }
};

/// A Kernel whose signature the C++ compiler knows, if the device pass had a driver to learn it from.
template <class Signature>
class TypedKernel : public Kernel {
public:
    TypedKernel() = default;

    [[nodiscard]] OCLPP_INLINE TypedCmd<Signature> cmd() const {
        KernelCmd command = Kernel::cmd();
        return detail::Internals::make<TypedCmd<Signature>>(detail::Internals::state(command).release());
    }
    TypedKernel& set_default_queue(Queue queue, Site site = Site::current()) & {
        Kernel::set_default_queue(std::move(queue), site);
        return *this;
    }
    [[nodiscard]] TypedKernel set_default_queue(Queue queue, Site site = Site::current()) && {
        return std::move(set_default_queue(std::move(queue), site));
    }
    [[nodiscard]] TypedKernel clone(Site site = Site::current()) const {
        return TypedKernel(Kernel::clone(site));
    }

private:
    friend detail::Internals;
    explicit TypedKernel(Kernel kernel) : Kernel(std::move(kernel)) {}
};

} // namespace offload

// What generated code is written in. Whatever changes that needs a new number here and in the host pass.
namespace detail {

inline constexpr int generated_code_version = 1;

/// `Declaration` is there for the compiler to print.
template <FixedString Declaration, ParamKind Kind, Scalar Of, std::uint8_t Width, std::size_t Size>
struct Parameter {
    template <class Argument>
    static constexpr bool takes() {
        constexpr bool fits = arg_fits(Kind, {Of, Width, Size}, ArgTraits<Argument>::type);
        static_assert(fits, "oclpp: this argument does not fit the kernel's parameter");
        return true;
    }
};

template <class... Parameters>
struct KnownSignature;

template <>
struct KnownSignature<> {
    static constexpr bool bundled = true;

    template <class... Args>
    static constexpr bool takes() {
        static_assert(!(SingleArg<Args> || ...), "oclpp: too many arguments for this kernel");
        return true;
    }
};

template <class First, class... Rest>
struct KnownSignature<First, Rest...> {
    static constexpr bool bundled = true;

    template <class Argument = void, class... More>
    static constexpr bool takes() {
        static_assert(!std::is_void_v<Argument>, "oclpp: too few arguments for this kernel");
        if constexpr (SingleArg<Argument>) {
            return First::template takes<Argument>() && KnownSignature<Rest...>::template takes<More...>();
        } else {
            return true;
        }
    }
};

struct UnknownSignature {
    static constexpr bool bundled = true;

    template <class... Args>
    static constexpr bool takes() {
        return true;
    }
};

template <FixedString Instance>
struct NotBundled : UnknownSignature {
    static_assert(Instance.view().empty(),
                  "oclpp: the bundle lacks this instance; the metadata pass must compile this code too, with "
                  "the same macros, and not skip it by offload::mode");
};

/// Does nothing, which the compiler of its caller can't know.
OCLPP_API bool keep_marker(const char* marker) noexcept;

// A table has a mode, a bundle, and the signature of each instance. The host pass generates a third kind.

struct MetadataTable {
    static constexpr offload::Mode mode = offload::Mode::host_metadata;
    static const offload::Bundle& bundle() { return bundle_without_code(mode); }

    template <FixedString Instance>
    struct Entry : UnknownSignature {
        // An initialiser that has to run keeps the marker in the object file, with any compiler, and even if
        // the function that names the instance is left out.
        static constexpr auto marker = marked(Instance);
        static inline const bool kept = keep_marker(marker.text);
        static constexpr bool bundled = (static_cast<void>(&kept), true);
    };
};

struct TestTable {
    static constexpr offload::Mode mode = offload::Mode::test;
    static const offload::Bundle& bundle() { return bundle_without_code(mode); }

    template <FixedString Instance>
    using Entry = UnknownSignature;
};

} // namespace detail
} // namespace oclpp
