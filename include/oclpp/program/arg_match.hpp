#pragma once

// Which arguments fit which parameters. The checks at run time and offload's at compile time both ask here.

#include <oclpp/program/arg.hpp>
#include <oclpp/program/param.hpp>

namespace oclpp::detail {

constexpr bool kinds_match(ParamKind param, ArgKind given) noexcept {
    switch (param) {
    case ParamKind::unknown: return true;
    case ParamKind::value: return given == ArgKind::value;
    case ParamKind::global:
    case ParamKind::constant: return given == ArgKind::buffer || given == ArgKind::null || is_svm(given);
    case ParamKind::local: return given == ArgKind::local;
    case ParamKind::image: return given == ArgKind::image;
    case ParamKind::sampler: return given == ArgKind::sampler;
    case ParamKind::pipe: break;
    }
    return false;
}

/// It is an integer of another type than the parameter's, and so fits if its value does.
constexpr bool needs_conversion(const ElementType& wanted, const ArgType& given) noexcept {
    return !given.unchecked && given.kind == ArgKind::value && given.element.is_integer() &&
           wanted.is_integer() && given.element != wanted;
}

constexpr bool elements_match(const ElementType& wanted, const ArgType& given) noexcept {
    const ElementType& element = given.element;
    if (wanted.size == 0 || wanted.scalar == Scalar::other) {
        return wanted.size == 0 || element.size == wanted.size;
    }
    // cl_half is a typedef of a 16-bit integer.
    const bool is_cl_half =
        wanted.scalar == Scalar::f16 && element.scalar == Scalar::u16 && given.kind != ArgKind::value;
    return (element.scalar == wanted.scalar || is_cl_half) &&
           (element.width == wanted.width || (given.three_or_four && wanted.width == 3));
}

/// As far as types can tell.
constexpr bool arg_fits(ParamKind kind, const ElementType& wanted, const ArgType& given) noexcept {
    return given.unchecked || kind == ParamKind::unknown ||
           (kinds_match(kind, given.kind) &&
            (given.kind == ArgKind::null || needs_conversion(wanted, given) ||
             elements_match(wanted, given)));
}

} // namespace oclpp::detail
