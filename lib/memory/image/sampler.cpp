#include "base/registry.hpp"
#include "driver/query.hpp"
#include "memory/image/image_format.hpp"
#include "memory/image/sampler_state.hpp"

#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

const SamplerState& sampler_of(const Sampler& sampler) {
    if (!sampler) {
        throw_empty(SamplerState::invalid_status, SamplerState::type_name);
    }
    return static_cast<const SamplerState&>(*Internals::state(sampler));
}

cl_uint setting(const Sampler& sampler, int name) {
    return query<cl_uint>(clGetSamplerInfo, sampler_of(sampler).handle.get(), name);
}

} // namespace

SamplerState::SamplerState(Handle<cl_sampler> raw) : handle(std::move(raw)) {
    const Context owner =
        Context::retain(query<cl_context>(clGetSamplerInfo, handle.get(), CL_SAMPLER_CONTEXT));
    context = Internals::state(owner);
}

SamplerState::~SamplerState() {
    Registry<SamplerState>::remove(handle.get(), this);
}

Sampler::Sampler(Handle<cl_sampler> handle)
    : state_(Registry<SamplerState>::intern(handle.get(),
                                            [&] { return make_ref<SamplerState>(std::move(handle)); })) {}

bool Sampler::normalized_coords() const {
    return setting(*this, CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE;
}

Addressing Sampler::addressing() const {
    return static_cast<Addressing>(setting(*this, CL_SAMPLER_ADDRESSING_MODE));
}

FilterMode Sampler::filter() const {
    return static_cast<FilterMode>(setting(*this, CL_SAMPLER_FILTER_MODE));
}

Context Sampler::context() const {
    return to_context(sampler_of(*this).context);
}

cl_sampler Sampler::handle() const noexcept {
    return state_ ? static_cast<const SamplerState&>(*state_).handle.get() : nullptr;
}

Sampler SamplerBuilder::build(Site site) const {
    return located(site, [&] {
        if (!context_) {
            refuse(CL_INVALID_CONTEXT, "a sampler needs a context; give the builder one with .context(c)");
        }
        if (!normalized_ &&
            (addressing_ == Addressing::repeat || addressing_ == Addressing::mirrored_repeat)) {
            refuse(CL_INVALID_VALUE,
                   "a sampler that repeats needs coordinates from 0 to 1; add .normalized_coords()");
        }
        require_images(state_of(context_));
        return Internals::make<Sampler>(
            create("clCreateSampler", clCreateSampler, context_.handle(), static_cast<cl_bool>(normalized_),
                   static_cast<cl_addressing_mode>(addressing_), static_cast<cl_filter_mode>(filter_)));
    });
}

std::ostream& operator<<(std::ostream& out, Addressing mode) {
    constexpr std::array names{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
    return out << names.at(static_cast<std::size_t>(mode) - CL_ADDRESS_NONE);
}

std::ostream& operator<<(std::ostream& out, FilterMode mode) {
    return out << (mode == FilterMode::linear ? "linear" : "nearest");
}

std::ostream& operator<<(std::ostream& out, const Sampler& sampler) {
    if (!sampler) {
        return out << "Sampler(empty)";
    }
    return out << "Sampler(" << (sampler.normalized_coords() ? "normalized, " : "") << sampler.addressing()
               << ", " << sampler.filter() << ')';
}

} // namespace oclpp
