#pragma once

#include <oclpp/offload/mode.hpp>
#include <oclpp/program/kernel.hpp>

namespace oclpp {
namespace detail {

struct BundleState;

} // namespace detail

namespace offload {

/// The forms in which a bundle holds an instance, in the order in which they are tried.
enum class Form : std::uint8_t { binary, spirv, source };

/// "binary", "SPIR-V" or "source".
OCLPP_API std::string to_string(Form form);
OCLPP_API std::ostream& operator<<(std::ostream& out, Form form);

/// What the device pass made. An instance is named as in a manifest: "axpy<double, 16>", or "plain".
/// Copies share one state, and any number of threads may use it.
class OCLPP_API Bundle {
public:
    Bundle() = default;
    /// Copies what it needs. Throws Error if the bytes are damaged, or of a format version that it can't
    /// read.
    explicit Bundle(std::span<const std::byte> bytes, Site site = Site::current());
    /// The same from a file.
    [[nodiscard]] static Bundle open(const Path& file, Site site = Site::current());

    /// Sorted.
    [[nodiscard]] std::vector<std::string> instances() const;

    /// A new Kernel. The first call for a context loads or builds the instance, and the context keeps that.
    /// Throws Error if there is no such instance, BuildError if its source is wrong, and Unsupported if the
    /// device lacks one of its types or strict mode finds no binary.
    [[nodiscard]] Kernel kernel(std::string_view instance, const Context& context,
                                Site site = Site::current()) const;
    /// With `queue` as its default.
    [[nodiscard]] Kernel kernel(std::string_view instance, const Queue& queue,
                                Site site = Site::current()) const;
    /// The form that `kernel` takes the instance from. It loads, builds and throws as that does.
    [[nodiscard]] Form form(std::string_view instance, const Context& context,
                            Site site = Site::current()) const;

    /// In strict mode only binaries are taken. Instances that were built before stay.
    void set_strict(bool strict = true) const;
    [[nodiscard]] bool is_strict() const;

    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    friend bool operator==(const Bundle& a, const Bundle& b) noexcept { return a.state_ == b.state_; }

private:
    friend detail::Internals;
    explicit Bundle(detail::Ref<detail::BundleState> state) : state_(std::move(state)) {}

    detail::Ref<detail::BundleState> state_;
};

} // namespace offload

namespace detail {

/// For test mode and the metadata pass.
OCLPP_API const offload::Bundle& bundle_without_code(offload::Mode mode);
/// For generated code: a bundle that is never destroyed, so that it serves static destructors too.
OCLPP_API const offload::Bundle& embedded_bundle(std::string_view name, std::string_view bytes, bool strict);

} // namespace detail
} // namespace oclpp
