#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/operators.hpp>
#include <oclpp/kernels/tuning.hpp>

namespace oclpp {
namespace kernels {

enum class Order : std::uint8_t { ascending, descending };

} // namespace kernels

namespace detail {

/// A buffer whose type is known only at run time.
struct Column {
    template <class T>
    Column(const Buffer<T>& buffer)
        : memory(as_untyped(buffer)), type(element_type<T>()), len(buffer.len()) {}
    Column(Buffer<std::byte> bytes, const ElementType& of)
        : memory(std::move(bytes)), type(of), len(memory.len() / of.size) {}

    Buffer<std::byte> memory;
    ElementType type;
    std::size_t len;
};

/// Steps that leave a value at the start of `memory`.
struct OCLPP_MODULE_API PendingValue {
    [[nodiscard]] Chain into(const Column& target, std::size_t index, Site site) const;

    Chain steps;
    Buffer<std::byte> memory;
};

/// A user's function and its identity. Without a function it is addition.
struct Combination {
    std::shared_ptr<const FunctionText> function = {};
    Term identity = {};
};

/// In the order of KIND in kernels/cl/reduction.h.
enum class Fold : std::uint8_t { sum, minimum, maximum, argmin, argmax };

/// The untyped side of Algorithms.
class OCLPP_MODULE_API UntypedAlgorithms {
public:
    UntypedAlgorithms(const Queue& queue, kernels::Tuning tuning, Site site);

    [[nodiscard]] Chain assign(const Column& y, const Term& value, Site site) const;
    [[nodiscard]] Chain scatter(const Column& y, const Term& index, const Term& value, Site site) const;
    [[nodiscard]] PendingValue fold(std::string_view name, Fold kind, const Term& value, Site site) const;
    [[nodiscard]] PendingValue reduce(const Term& value, const Combination& how, Site site) const;
    [[nodiscard]] Chain scan(const Column& y, const Term& value, const Combination& how, bool is_exclusive,
                             Site site) const;
    [[nodiscard]] PendingValue copy_if(const Column& out, const Term& value, const Term& condition,
                                       Site site) const;
    [[nodiscard]] Chain sort(const Column& keys, kernels::Order order, Site site) const;
    [[nodiscard]] Chain argsort(const Column& indices, const Term& keys, kernels::Order order,
                                Site site) const;

private:
    std::shared_ptr<KeptKernels> kernels_;
};

} // namespace detail

namespace kernels {

/// The one value that an algorithm gives. Nothing has run yet: each of the three functions runs it anew.
template <class T>
class [[nodiscard]] Reduced {
public:
    /// What a buffer holds it as. A bool is a `uchar` of 0 or 1.
    using Stored = std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>;

    explicit Reduced(detail::PendingValue pending) : pending_(std::move(pending)) {}

    /// Runs it, and blocks until the value is there.
    T get(Site site = Site::current()) const { // NOLINT(*-nodiscard): copy_if is run for its output too
        pending_.steps.enq(site);
        return static_cast<T>(stored().read_at(0, {}, site));
    }
    Future<T> get_async(Site site = Site::current()) const {
        return pending_.steps.enq_async(site)
            .then([value = stored(), site] { return value.read_at_async(0, {}, site); })
            .then([](Stored value) { return static_cast<T>(value); });
    }
    /// Steps that leave it in `target[index]`, with no trip to the host. `target` may be an operand. Throws
    /// Error if it has no such element.
    [[nodiscard]] Chain into(const Buffer<Stored>& target, std::size_t index = 0,
                             Site site = Site::current()) const {
        return pending_.into(target, index, site);
    }

private:
    [[nodiscard]] Buffer<Stored> stored() const { return pending_.memory.template as<Stored>(); }

    detail::PendingValue pending_;
};

/// Algorithms over expressions. Each call checks its arguments, builds its kernels unless it has them, and
/// gives steps to run. Copies share the kernels, and threads may too.
///
/// All `each` operands have the output's length. An output may be one of them, and may overlap no other
/// operand; else the call throws Error. Any length works, also 0, and every run gives the same bits.
class Algorithms {
public:
    /// Everything runs on `queue`.
    explicit Algorithms(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current())
        : untyped_(queue, tuning, site) {}

    /// `y[i] = value`, in one kernel.
    template <Arithmetic T>
    [[nodiscard]] Chain assign(const Buffer<T>& y, detail::Operand<T> value,
                               Site site = Site::current()) const {
        return untyped_.assign(y, value.term(), site);
    }
    /// `y[index] = value`; `y` may have any length. It waits and throws as `at` does. Where an index repeats,
    /// any one of its values stays.
    template <Arithmetic T, class Index>
    [[nodiscard]] Chain scatter(const Buffer<T>& y, const Expr<Index>& index, detail::Operand<T> value,
                                Site site = Site::current()) const {
        static_assert(Number<Index> && std::integral<Index>,
                      "oclpp: an index is an integer; convert it with cast<T>()");
        return untyped_.scatter(y, index.term, value.term(), site);
    }

    /// Integers are summed in 64 bits, and wrap beyond those.
    template <Number T>
    auto sum(const Expr<T>& value, Site site = Site::current()) const {
        using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
        return Reduced<std::conditional_t<std::integral<T>, Wide, T>>(
            untyped_.fold("sum", detail::Fold::sum, value.term, site));
    }
    /// As Minimum and Maximum: any NaN gives NaN, and no elements give the other end of the type's range.
    template <Number T>
    Reduced<T> minimum(const Expr<T>& value, Site site = Site::current()) const {
        return Reduced<T>(untyped_.fold("minimum", detail::Fold::minimum, value.term, site));
    }
    template <Number T>
    Reduced<T> maximum(const Expr<T>& value, Site site = Site::current()) const {
        return Reduced<T>(untyped_.fold("maximum", detail::Fold::maximum, value.term, site));
    }
    /// The first position of the least or the greatest value, or of a NaN if there is one. With no elements
    /// it is 0.
    template <Number T>
    Reduced<std::uint64_t> argmin(const Expr<T>& value, Site site = Site::current()) const {
        return Reduced<std::uint64_t>(untyped_.fold("argmin", detail::Fold::argmin, value.term, site));
    }
    template <Number T>
    Reduced<std::uint64_t> argmax(const Expr<T>& value, Site site = Site::current()) const {
        return Reduced<std::uint64_t>(untyped_.fold("argmax", detail::Fold::argmax, value.term, site));
    }
    Reduced<std::uint64_t> count(const Expr<bool>& condition, Site site = Site::current()) const {
        return Reduced<std::uint64_t>(untyped_.fold("count", detail::Fold::sum, condition.term, site));
    }
    Reduced<bool> any(const Expr<bool>& condition, Site site = Site::current()) const {
        return Reduced<bool>(untyped_.fold("any", detail::Fold::maximum, condition.term, site));
    }
    Reduced<bool> all(const Expr<bool>& condition, Site site = Site::current()) const {
        return Reduced<bool>(untyped_.fold("all", detail::Fold::minimum, condition.term, site));
    }
    /// Combines the values in their order, so `function` need only be associative. `identity` must leave any
    /// value as it is, from either side. It counts as a part of the function, so another one builds new
    /// kernels.
    template <Number T>
    Reduced<T> reduce(const Expr<T>& value, detail::HostValue<T> identity,
                      const std::type_identity_t<Function<T(T, T)>>& function,
                      Site site = Site::current()) const {
        return Reduced<T>(untyped_.reduce(value.term, {function.text, identity.term()}, site));
    }

    /// `y[i]` is the sum of the values up to position `i`. Integers wrap.
    template <Number T>
    [[nodiscard]] Chain inclusive_scan(const Buffer<T>& y, detail::Operand<T> value,
                                       Site site = Site::current()) const {
        return untyped_.scan(y, value.term(), {}, false, site);
    }
    /// Likewise of those before it.
    template <Number T>
    [[nodiscard]] Chain exclusive_scan(const Buffer<T>& y, detail::Operand<T> value,
                                       Site site = Site::current()) const {
        return untyped_.scan(y, value.term(), {}, true, site);
    }
    /// The same two with a function, as for `reduce`.
    template <Number T>
    [[nodiscard]] Chain inclusive_scan(const Buffer<T>& y, detail::Operand<T> value,
                                       detail::HostValue<T> identity,
                                       const std::type_identity_t<Function<T(T, T)>>& function,
                                       Site site = Site::current()) const {
        return untyped_.scan(y, value.term(), {function.text, identity.term()}, false, site);
    }
    template <Number T>
    [[nodiscard]] Chain exclusive_scan(const Buffer<T>& y, detail::Operand<T> value,
                                       detail::HostValue<T> identity,
                                       const std::type_identity_t<Function<T(T, T)>>& function,
                                       Site site = Site::current()) const {
        return untyped_.scan(y, value.term(), {function.text, identity.term()}, true, site);
    }

    /// Puts the values for which `condition` holds at the start of `out`, in their order, and gives their
    /// number. The rest of `out` stays as it is. It must have room for all the values.
    template <Arithmetic T>
    Reduced<std::uint64_t> copy_if(const Buffer<T>& out, detail::Operand<T> value,
                                   const Expr<bool>& condition, Site site = Site::current()) const {
        return Reduced<std::uint64_t>(untyped_.copy_if(out, value.term(), condition.term, site));
    }

    /// Sorts in place. Floats come in the order of RadixSort.
    template <Number T>
    [[nodiscard]] Chain sort(const Buffer<T>& keys, Order order = Order::ascending,
                             Site site = Site::current()) const {
        return untyped_.sort(keys, order, site);
    }
    /// Fills `indices` with the positions of the keys in sorted order. Of equal keys the first comes first,
    /// in either order. Throws Error if an `Index` can't hold the last position.
    template <Number Index, Number T>
    [[nodiscard]] Chain argsort(const Buffer<Index>& indices, const Expr<T>& keys,
                                Order order = Order::ascending, Site site = Site::current()) const {
        static_assert(std::integral<Index>, "oclpp: argsort fills a buffer of integers");
        return untyped_.argsort(indices, keys.term, order, site);
    }

private:
    detail::UntypedAlgorithms untyped_;
};

} // namespace kernels
} // namespace oclpp
