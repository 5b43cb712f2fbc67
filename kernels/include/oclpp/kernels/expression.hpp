#pragma once

#include <oclpp/kernels/number.hpp>
#include <oclpp/kernels/term.hpp>

#include <limits>

namespace oclpp {
namespace detail {

template <class T>
struct PartOf {
    using Type = T;
};
template <class T, std::size_t Width>
struct PartOf<Vec<T, Width>> {
    using Type = T;
};
/// A vector's component, or else `T`.
template <class T>
using Part = typename PartOf<T>::Type;

template <class T>
constexpr ElementType term_type() {
    if constexpr (std::same_as<T, bool>) {
        return truth_type;
    } else {
        return element_type<T>();
    }
}

template <class T, class Integer>
consteval bool holds_exactly(Integer literal) {
    if constexpr (std::floating_point<T>) {
        std::uint64_t magnitude =
            literal < 0 ? 0 - static_cast<std::uint64_t>(literal) : static_cast<std::uint64_t>(literal);
        magnitude >>= magnitude == 0 ? 0 : std::countr_zero(magnitude);
        return magnitude >> std::numeric_limits<T>::digits == 0;
    } else {
        return std::in_range<T>(literal);
    }
}

/// It is not constexpr, so a call of it stops the compiler, which shows its name.
inline void the_integer_literal_does_not_fit_the_type_of_the_expression() {}

} // namespace detail

namespace kernels {

/// A Number, or a vector of them.
template <class T>
concept Arithmetic = Number<detail::Part<T>>;
template <class T>
concept Floating = Arithmetic<T> && std::floating_point<detail::Part<T>>;
template <class T>
concept Integral = Arithmetic<T> && std::integral<detail::Part<T>>;

/// A `T` for each position of an algorithm, computed on the device. It is a value, is cheap to copy, and
/// holds its buffers. Making one computes nothing. `Expr<bool>` is a condition.
template <class T>
class [[nodiscard]] Expr {
    static_assert(Arithmetic<T> || std::same_as<T, bool>,
                  "oclpp: an expression holds an integer of 8 to 64 bits, a float, a double, a vector of "
                  "those, or a bool");

public:
    /// The same everywhere. It becomes a kernel argument, so another value builds nothing.
    template <std::same_as<T> Same>
    Expr(const Same& value)
        : term(detail::Term::value(detail::term_type<T>(), std::as_bytes(std::span(&value, 1)))) {}
    explicit Expr(detail::Term untyped) : term(std::move(untyped)) {}

    /// Not public.
    detail::Term term;
};

} // namespace kernels

namespace detail {

/// What may stand for a `T` in a call: a `T`, one component of it, an integer literal that it holds and, with
/// `TakesExpr`, an `Expr<T>`.
template <class T, bool TakesExpr>
class OperandOf {
    template <class Given>
    static constexpr bool is_own = std::same_as<Given, T> || std::same_as<Given, Part<T>>;
    template <class Given>
    static constexpr bool is_literal =
        std::integral<Given> && !std::same_as<Given, bool> && !std::same_as<T, bool> && !is_own<Given>;

public:
    template <class Given>
        requires is_own<Given>
    constexpr OperandOf(const Given& value) : value_(spread(value)) {}

    template <class Given>
        requires is_literal<Given>
    consteval OperandOf(Given integer_literal) : value_(spread(static_cast<Part<T>>(integer_literal))) {
        if (!holds_exactly<Part<T>>(integer_literal)) {
            the_integer_literal_does_not_fit_the_type_of_the_expression();
        }
    }

    template <class Given>
        requires((std::is_arithmetic_v<Given> || is_vec<Given>) && !is_own<Given> && !is_literal<Given>)
    OperandOf(const Given& /*value*/) {
        static_assert(is_own<Given>, "oclpp: this value has another type than the expression; write 2.0F for "
                                     "a float and 2.0 for a double");
    }

    template <class Given>
        requires TakesExpr
    OperandOf(const kernels::Expr<Given>& expression) : term_(&expression.term) {
        static_assert(std::same_as<Given, T>,
                      "oclpp: these expressions have different types; convert one with cast<T>()");
    }

    template <class Given>
    OperandOf(const Buffer<Given>& /*buffer*/) {
        static_assert(sizeof(Given) == 0, "oclpp: a Buffer is no expression; write each(buffer)");
    }

    [[nodiscard]] Term term() const { return term_ != nullptr ? *term_ : kernels::Expr<T>(value_).term; }

private:
    template <class Given>
    static constexpr T spread(const Given& value) {
        if constexpr (std::same_as<Given, T>) {
            return value;
        } else {
            T vector{};
            for (std::size_t i = 0; i < element_type<T>().width; ++i) {
                vector[i] = value;
            }
            return vector;
        }
    }

    const Term* term_ = nullptr;
    T value_{};
};

// `T` is deduced from the other parameters.
template <class T>
using Operand = std::type_identity_t<OperandOf<T, true>>;
template <class T>
using HostValue = std::type_identity_t<OperandOf<T, false>>;

template <class T>
kernels::Expr<T> applied(std::string_view pattern, std::initializer_list<Term> operands) {
    return kernels::Expr<T>(Term::apply(pattern, term_type<T>(), operands));
}

} // namespace detail

namespace kernels {

/// The element of `buffer` at the position. All the `each` operands of an algorithm have one length.
template <class T>
Expr<T> each(const Buffer<T>& buffer, Site site = Site::current()) {
    return Expr<T>(detail::Term::each(detail::as_untyped(buffer), element_type<T>(), site));
}

/// The element of `buffer` at `index`, as it is when the algorithm runs. Throws Error if there is none.
template <class T>
Expr<T> at(const Buffer<T>& buffer, std::size_t index, Site site = Site::current()) {
    return Expr<T>(detail::Term::at(detail::as_untyped(buffer), element_type<T>(), index, site));
}

/// The same for an index that is computed. The algorithm then waits for its kernels, and throws an Error that
/// names an index outside the buffer. One in a branch of `where`, `&&` or `||` that is not taken does no
/// harm.
template <class T, class Index>
Expr<T> at(const Buffer<T>& buffer, const Expr<Index>& index, Site site = Site::current()) {
    static_assert(Number<Index> && std::integral<Index>,
                  "oclpp: an index is an integer; convert it with cast<T>()");
    return Expr<T>(detail::Term::at(detail::as_untyped(buffer), element_type<T>(), index.term, site));
}

/// 0, 1, 2 and so on.
inline Expr<std::uint64_t> position() {
    return detail::applied<std::uint64_t>("$i", {});
}

/// Converts as C does, except that a float outside an integer's range gives the nearest end, and a NaN 0. A
/// scalar fills a whole vector.
template <class To, class From>
Expr<To> cast(const Expr<From>& from) {
    static_assert(!detail::is_vec<From> || detail::term_type<To>().width == detail::term_type<From>().width,
                  "oclpp: a vector converts only to one of the same width");
    return Expr<To>(detail::Term::cast(detail::term_type<To>(), from.term));
}

/// `yes` where the condition holds, and `no` elsewhere.
template <class T>
Expr<T> where(const Expr<bool>& condition, const Expr<T>& yes, detail::Operand<T> no) {
    return Expr<T>(detail::Term::choose(condition.term, yes.term, no.term()));
}
template <class T>
Expr<T> where(const Expr<bool>& condition, detail::HostValue<T> yes, const Expr<T>& no) {
    return Expr<T>(detail::Term::choose(condition.term, yes.term(), no.term));
}
template <Arithmetic T>
Expr<T> where(const Expr<bool>& condition, const T& yes, detail::HostValue<T> no) {
    return Expr<T>(detail::Term::choose(condition.term, Expr<T>(yes).term, no.term()));
}

/// Random numbers that depend only on the seed and the position, and are the same on every device: floats in
/// [0, 1), or integers over all their range.
template <Number T>
Expr<T> uniform(std::uint64_t seed) {
    const char* const bits = sizeof(T) == 8 ? "oclpp_random64($0, $i)" : "oclpp_random32($0, $i)";
    const char* const fraction = sizeof(T) == 8 ? "(oclpp_random64($0, $i) >> 11) * 0x1p-53"
                                                : "(oclpp_random32($0, $i) >> 8) * 0x1p-24f";
    return detail::applied<T>(std::integral<T> ? bits : fraction, {Expr<std::uint64_t>(seed).term});
}

/// Likewise with mean 0 and variance 1, and independent of `uniform`. Their last digits differ between
/// devices.
template <OneOf<float, double> T>
Expr<T> normal(std::uint64_t seed) {
    return detail::applied<T>("oclpp_normal_$T($0, $i)", {Expr<std::uint64_t>(seed).term});
}

template <class Signature>
class Function;

/// A function in OpenCL C, for use in expressions, reductions and scans.
template <class Result, class... Parameters>
class Function<Result(Parameters...)> {
public:
    /// `names` has those of the parameters, with commas between. Throws Error if their number is wrong. An
    /// error in `body` is a BuildError of the first algorithm that uses it, and names this place and the line
    /// in `body`.
    Function(std::string_view names, std::string_view body, Site site = Site::current())
        : text(detail::make_function({detail::term_type<Result>(), detail::term_type<Parameters>()...}, names,
                                     body, site)) {}

    Expr<Result> operator()(detail::Operand<Parameters>... operands) const {
        return Expr<Result>(detail::Term::call(text, {operands.term()...}));
    }

    /// Not public.
    std::shared_ptr<const detail::FunctionText> text;
};

} // namespace kernels
} // namespace oclpp
