#pragma once

#include "runtime/context_state.hpp"

#include <oclpp/memory/sampler.hpp>

namespace oclpp::detail {

struct SamplerState final : Numbered {
    static constexpr cl_int invalid_status = CL_INVALID_SAMPLER;
    static constexpr std::string_view type_name = "Sampler";

    explicit SamplerState(Handle<cl_sampler> raw);
    ~SamplerState() override;

    Ref<ContextState> context;
    Handle<cl_sampler> handle;
};

} // namespace oclpp::detail
