#pragma once

#include <oclpp/base/element.hpp>
#include <oclpp/base/path.hpp>
#include <oclpp/program/program_object.hpp>

#include <cstddef>
#include <span>

namespace oclpp {

class ProgramBuilder;

namespace detail {

struct ProgramSpec;
struct ProgramState;

// OpenCL C literals of the same type and value.
OCLPP_API std::string literal(std::int64_t value, std::size_t bytes);
OCLPP_API std::string literal(std::uint64_t value, std::size_t bytes);
OCLPP_API std::string literal(float value);
OCLPP_API std::string literal(double value);

/// Text, or a number that has an OpenCL C type.
template <class T>
concept DefineValue = std::convertible_to<T, std::string_view> || std::integral<T> ||
                      std::same_as<T, float> || std::same_as<T, double>;

template <DefineValue T>
std::string define_text(const T& value) {
    if constexpr (std::convertible_to<T, std::string_view>) {
        return std::string(std::string_view(value));
    } else if constexpr (std::floating_point<T>) {
        return literal(value);
    } else {
        return literal(
            static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(value),
            sizeof(T));
    }
}

/// The value for a specialisation constant.
struct SpecConstant {
    enum class Kind : std::uint8_t { boolean, integer, floating };

    template <class T>
    SpecConstant(std::uint32_t of, T value) : id(of), size(sizeof(T)) {
        if constexpr (std::integral<T>) {
            kind = std::same_as<T, bool> ? Kind::boolean : Kind::integer;
            bits = static_cast<std::uint64_t>(+value);
            negative = std::cmp_less(+value, 0);
        } else if constexpr (std::same_as<T, half>) {
            bits = value.bits;
        } else {
            bits = std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(value);
        }
    }

    std::uint32_t id;
    Kind kind = Kind::floating;
    std::size_t size;
    std::uint64_t bits = 0;
    bool negative = false;
};

template <class T>
concept SpecValue =
    std::integral<T> || std::same_as<T, half> || std::same_as<T, float> || std::same_as<T, double>;

} // namespace detail

/// Kernels, built for the devices of a context.
class OCLPP_API Program : public detail::Wrapper<Program, cl_program> {
public:
    Program() = default;
    [[nodiscard]] static ProgramBuilder builder();
    /// Joins objects of one context. Throws BuildError if a function is missing or defined twice. The program
    /// cache takes no part.
    [[nodiscard]] static Program link(const std::vector<ProgramObject>& objects,
                                      std::string_view options = {}, Site site = Site::current());

    /// Sorted.
    [[nodiscard]] std::vector<std::string> kernel_names() const;
    /// The compiler's warnings, with the user's own file names and lines.
    [[nodiscard]] std::string build_log() const;
    /// The built code and the kernels' signatures, in a checksummed form for `ProgramBuilder::binary`.
    [[nodiscard]] std::vector<std::byte> binary(Site site = Site::current()) const;
    /// Whether `build` found it in the program cache.
    [[nodiscard]] bool from_cache() const;
    [[nodiscard]] Context context() const;
    /// Those that it was built for.
    [[nodiscard]] std::vector<Device> devices() const;

    [[nodiscard]] cl_program handle() const noexcept;
    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    friend bool operator==(const Program& a, const Program& b) noexcept { return a.state_ == b.state_; }

private:
    friend detail::Internals;
    explicit Program(detail::Handle<cl_program> handle);
    explicit Program(detail::Ref<detail::ProgramState> state) : state_(std::move(state)) {}

    detail::Ref<detail::ProgramState> state_;
};

/// Sources are joined in the order of the calls, and may be UTF-8, Latin-1, UTF-16 or UTF-32.
class [[nodiscard]] OCLPP_API ProgramBuilder {
public:
    /// Adds text. Build logs call it `name`, by default "<src>", "<src 2>" and so on.
    ProgramBuilder& src(std::string_view text, std::string_view name = {}) &;
    ProgramBuilder src(std::string_view text, std::string_view name = {}) && {
        return std::move(src(text, name));
    }

    /// Adds a file, which `build` reads.
    ProgramBuilder& src_file(const Path& file) &;
    ProgramBuilder src_file(const Path& file) && { return std::move(src_file(file)); }

    /// A folder to search for `#include`, after that of the including file.
    ProgramBuilder& include_dir(const Path& folder) &;
    ProgramBuilder include_dir(const Path& folder) && { return std::move(include_dir(folder)); }

    /// Text that `#include` finds under `name`, ahead of any file. A later one replaces an earlier of that
    /// name.
    ProgramBuilder& header(std::string_view name, std::string_view text) &;
    ProgramBuilder header(std::string_view name, std::string_view text) && {
        return std::move(header(name, text));
    }

    /// Defines a macro, which may have parameters: "SQUARE(x)". Text is taken as it is. A number becomes a
    /// literal of the same type and value, and `bool` 1 or 0. A later definition replaces an earlier one.
    template <detail::DefineValue T = int>
    ProgramBuilder& define(std::string_view name, const T& value = 1) & {
        return define_as(name, detail::define_text(value));
    }
    template <detail::DefineValue T = int>
    ProgramBuilder define(std::string_view name, const T& value = 1) && {
        return std::move(define(name, value));
    }

    /// Options for the driver's compiler, as they are. `-I` among them works like `include_dir`.
    ProgramBuilder& option(std::string_view text) &;
    ProgramBuilder option(std::string_view text) && { return std::move(option(text)); }

    /// What `Program::binary` gave, in place of sources. It needs the same device model and driver version,
    /// and brings its own options: the builder's options and include folders have no effect.
    ProgramBuilder& binary(std::span<const std::byte> bytes) &;
    ProgramBuilder binary(std::span<const std::byte> bytes) && { return std::move(binary(bytes)); }

    /// A SPIR-V module, in place of sources. `build` throws Unsupported on a device that doesn't take its
    /// version.
    ProgramBuilder& il(std::span<const std::byte> module) &;
    ProgramBuilder il(std::span<const std::byte> module) && { return std::move(il(module)); }
    /// The same from any contiguous range of bytes or words.
    template <class Range>
        requires(!std::convertible_to<const Range&, std::span<const std::byte>>) &&
                requires(const Range& range) { std::span(range); }
    ProgramBuilder& il(const Range& module) & {
        return il(std::span<const std::byte>(std::as_bytes(std::span(module))));
    }
    template <class Range>
        requires(!std::convertible_to<const Range&, std::span<const std::byte>>) &&
                requires(const Range& range) { std::span(range); }
    ProgramBuilder il(const Range& module) && {
        return std::move(il(module));
    }

    /// The same from a file, which `build` reads.
    ProgramBuilder& il_file(const Path& file) &;
    ProgramBuilder il_file(const Path& file) && { return std::move(il_file(file)); }

    /// Sets the module's specialisation constant `id`. An integer serves for any integer type whose range
    /// holds it; `build` throws Error for any other mismatch, and for an id that the module lacks.
    template <detail::SpecValue T>
    ProgramBuilder& spec_constant(std::uint32_t id, T value) & {
        return specialise({id, value});
    }
    template <detail::SpecValue T>
    ProgramBuilder spec_constant(std::uint32_t id, T value) && {
        return std::move(spec_constant(id, value));
    }

    /// Adds a device to build for. With none added, it builds for all the context's. A launch on any other
    /// throws Error.
    ProgramBuilder& device(const Device& device) & { return devices({device}); }
    ProgramBuilder device(const Device& device) && { return std::move(this->device(device)); }
    ProgramBuilder& devices(const std::vector<Device>& list) &;
    ProgramBuilder devices(const std::vector<Device>& list) && { return std::move(devices(list)); }

    /// With false, the program cache is neither read nor written.
    ProgramBuilder& cache(bool use) &;
    ProgramBuilder cache(bool use) && { return std::move(cache(use)); }

    /// Has the context keep the built code, so that the same build with this option calls no compiler. A
    /// context keeps the 64 programs that were asked for last. The option has no effect on a saved binary.
    ProgramBuilder& keep_in_context() &;
    ProgramBuilder keep_in_context() && { return std::move(keep_in_context()); }

    /// Throws BuildError if the code is wrong, and Error if a file can't be read or a binary is damaged.
    [[nodiscard]] Program build(const Context& context, Site site = Site::current()) const;
    /// Compiles the sources or the module for `Program::link`, so they may call functions that other objects
    /// define. Throws as `build` does, and Unsupported on a device without a linker.
    [[nodiscard]] ProgramObject compile(const Context& context, Site site = Site::current()) const;

private:
    friend detail::Internals;
    ProgramBuilder& define_as(std::string_view name, std::string text);
    ProgramBuilder& specialise(const detail::SpecConstant& constant);

    detail::Boxed<detail::ProgramSpec> state_;
};

inline ProgramBuilder Program::builder() {
    return {};
}

OCLPP_API std::ostream& operator<<(std::ostream& out, const Program& program);

} // namespace oclpp
