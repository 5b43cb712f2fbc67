#pragma once

#include <oclpp/memory/image.hpp>
#include <oclpp/memory/sampler.hpp>
#include <oclpp/program/arg.hpp>

namespace oclpp::detail {

template <class P>
struct ArgTraits<Image<P>> : ObjectArg {
    static constexpr ArgType type{.kind = ArgKind::image};
};

template <>
struct ArgTraits<Sampler> : ObjectArg {
    static constexpr ArgType type{.kind = ArgKind::sampler};
};

} // namespace oclpp::detail
