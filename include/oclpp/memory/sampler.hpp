#pragma once

#include <oclpp/runtime/context.hpp>

namespace oclpp {

class SamplerBuilder;

/// What a read outside the image gives.
enum class Addressing : std::uint16_t {
    /// Nothing defined: the kernel promises to stay inside.
    none = CL_ADDRESS_NONE,
    /// The nearest pixel at the edge.
    clamp_to_edge = CL_ADDRESS_CLAMP_TO_EDGE,
    /// Black.
    clamp = CL_ADDRESS_CLAMP,
    // These two need normalized coordinates.
    repeat = CL_ADDRESS_REPEAT,
    mirrored_repeat = CL_ADDRESS_MIRRORED_REPEAT,
};

enum class FilterMode : std::uint16_t { nearest = CL_FILTER_NEAREST, linear = CL_FILTER_LINEAR };

/// How a kernel reads an image: the argument for a `sampler_t` parameter.
class OCLPP_API Sampler : public detail::Wrapper<Sampler, cl_sampler> {
public:
    Sampler() = default;
    [[nodiscard]] static SamplerBuilder builder();

    [[nodiscard]] bool normalized_coords() const;
    [[nodiscard]] Addressing addressing() const;
    [[nodiscard]] FilterMode filter() const;
    [[nodiscard]] Context context() const;

    [[nodiscard]] cl_sampler handle() const noexcept;
    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    friend bool operator==(const Sampler& a, const Sampler& b) noexcept { return a.state_ == b.state_; }

private:
    friend detail::Internals;
    explicit Sampler(detail::Handle<cl_sampler> handle);

    detail::Ref<detail::Numbered> state_;
};

/// Needs a context. By default coordinates are in pixels, reads are clamped to the edge, and nothing is
/// filtered.
class [[nodiscard]] OCLPP_API SamplerBuilder {
public:
    SamplerBuilder& context(const Context& context) & {
        context_ = context;
        return *this;
    }
    SamplerBuilder context(const Context& context) && { return std::move(this->context(context)); }

    /// Coordinates run from 0 to 1 across the image.
    SamplerBuilder& normalized_coords(bool on = true) & {
        normalized_ = on;
        return *this;
    }
    SamplerBuilder normalized_coords(bool on = true) && { return std::move(normalized_coords(on)); }

    SamplerBuilder& addressing(Addressing mode) & {
        addressing_ = mode;
        return *this;
    }
    SamplerBuilder addressing(Addressing mode) && { return std::move(addressing(mode)); }

    SamplerBuilder& filter(FilterMode mode) & {
        filter_ = mode;
        return *this;
    }
    SamplerBuilder filter(FilterMode mode) && { return std::move(filter(mode)); }

    /// Throws Error for a repeating mode without normalized coordinates, and Unsupported on a device without
    /// images.
    [[nodiscard]] Sampler build(Site site = Site::current()) const;

private:
    Context context_;
    bool normalized_ = false;
    Addressing addressing_ = Addressing::clamp_to_edge;
    FilterMode filter_ = FilterMode::nearest;
};

inline SamplerBuilder Sampler::builder() {
    return {};
}

OCLPP_API std::ostream& operator<<(std::ostream& out, Addressing mode);
OCLPP_API std::ostream& operator<<(std::ostream& out, FilterMode mode);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Sampler& sampler);

} // namespace oclpp
