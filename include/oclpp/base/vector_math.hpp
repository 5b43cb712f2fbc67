#pragma once

// Arithmetic on the vector types, component by component, as in OpenCL C. One operand may be a number, which
// then stands for every component. `half` has none.

#include <oclpp/base/vector_types.hpp>

#include <concepts>

namespace oclpp {
namespace detail {

template <class T>
struct VecParts {};
template <class T, std::size_t Width>
    requires std::is_arithmetic_v<T>
struct VecParts<Vec<T, Width>> {
    using Part = T;
    static constexpr std::size_t width = Width;
};

template <class V>
concept NumberVec = requires { VecParts<V>::width; };

/// A vector of that same type, or a number that is a whole one if the vector's are.
template <class Other, class V>
concept OperandFor = std::same_as<Other, V> || std::integral<Other> ||
                     (std::floating_point<Other> && std::floating_point<typename VecParts<V>::Part>);

template <class A, class B>
concept VecOperands = (NumberVec<A> && OperandFor<B, A>) || (NumberVec<B> && OperandFor<A, B>);

template <class A, class B>
using VecResult = std::conditional_t<NumberVec<A>, A, B>;

template <class A, class B>
concept IntegerVecOperands = VecOperands<A, B> && std::integral<typename VecParts<VecResult<A, B>>::Part>;

template <class Part, class Operand>
constexpr auto component(const Operand& operand, [[maybe_unused]] std::size_t index) {
    // A product of two promoted ushorts would overflow an int.
    using Wide = std::conditional_t<std::is_unsigned_v<Part>, std::common_type_t<Part, unsigned>, Part>;
    if constexpr (NumberVec<Operand>) {
        return static_cast<Wide>(operand[index]);
    } else {
        return static_cast<Wide>(static_cast<Part>(operand));
    }
}

/// `combine` also gets the bits of a shift's count that have an effect.
template <class A, class B, class Combine>
constexpr VecResult<A, B> by_component(const A& a, const B& b, Combine combine) {
    using Part = typename VecParts<VecResult<A, B>>::Part;
    VecResult<A, B> result{};
    for (std::size_t index = 0; index < VecParts<VecResult<A, B>>::width; ++index) {
        result[index] = static_cast<Part>(
            combine(component<Part>(a, index), component<Part>(b, index), (8 * sizeof(Part)) - 1));
    }
    return result;
}

} // namespace detail

// These take any A and B, so that a program's own operators for vectors are the better match.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define OCLPP_VECTOR_OPERATOR(Operands, sign, right)                                                         \
    template <class A, class B>                                                                              \
        requires detail::Operands<A, B>                                                                      \
    constexpr detail::VecResult<A, B> operator sign(const A & a, const B & b) {                              \
        return detail::by_component(                                                                         \
            a, b, [](auto x, auto y, [[maybe_unused]] std::size_t bits) { return x sign right; });           \
    }                                                                                                        \
    template <detail::NumberVec A, class B>                                                                  \
        requires detail::Operands<A, B>                                                                      \
    constexpr A& operator sign##=(A & a, const B & b) {                                                      \
        return a = oclpp::operator sign<A, B>(a, b);                                                         \
    }
OCLPP_VECTOR_OPERATOR(VecOperands, +, y)
OCLPP_VECTOR_OPERATOR(VecOperands, -, y)
OCLPP_VECTOR_OPERATOR(VecOperands, *, y)
OCLPP_VECTOR_OPERATOR(VecOperands, /, y)
OCLPP_VECTOR_OPERATOR(IntegerVecOperands, %, y)
OCLPP_VECTOR_OPERATOR(IntegerVecOperands, &, y)
OCLPP_VECTOR_OPERATOR(IntegerVecOperands, |, y)
OCLPP_VECTOR_OPERATOR(IntegerVecOperands, ^, y)
OCLPP_VECTOR_OPERATOR(IntegerVecOperands, <<, (static_cast<std::size_t>(y) & bits))
OCLPP_VECTOR_OPERATOR(IntegerVecOperands, >>, (static_cast<std::size_t>(y) & bits))
#undef OCLPP_VECTOR_OPERATOR
// NOLINTEND(bugprone-macro-parentheses)

template <detail::NumberVec A>
constexpr A operator-(const A& a) {
    return detail::by_component(a, a, [](auto x, auto, std::size_t) { return -x; });
}

template <class A>
    requires detail::IntegerVecOperands<A, A>
constexpr A operator~(const A& a) {
    return detail::by_component(a, a, [](auto x, auto, std::size_t) { return ~x; });
}

} // namespace oclpp
