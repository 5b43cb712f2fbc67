#pragma once

#include <oclpp/base/element.hpp>

#include <vector>

namespace oclpp {

enum class ParamKind : std::uint8_t {
    /// The driver gave no signature.
    unknown,
    value,
    global,
    constant,
    local,
    image,
    sampler,
    /// oclpp makes no pipes. Set one through the kernel's handle, or pass its `cl_mem` as an unchecked value.
    pipe,
};

/// How much of an argument the library can check.
enum class Checked : std::uint8_t {
    nothing,
    /// Pointer against scalar, and the address space. That is all there is to check for `void*`. For an
    /// image, its kind and access.
    kind,
    /// Also the size of the value or of the elements, as for a struct.
    size,
    /// The whole type.
    type,
};

/// A parameter of a kernel.
struct OCLPP_API Param {
    std::string name;
    /// As the driver spells it, without the `*` of a pointer.
    std::string type_name;
    ParamKind kind = ParamKind::unknown;
    /// The kernel cannot write through it.
    bool is_const = false;
    /// The type of the value, or of the elements, with typedefs resolved where the compiler could tell.
    ElementType type;
    /// An image or a pipe that the kernel cannot read.
    bool is_write_only = false;
    /// `type` is an enumeration.
    bool is_enum = false;
    /// If `type` is an array, as in `global float m[][4]`, the type of its elements; else its size is 0.
    /// Memory of either fits.
    ElementType array_element = {};

    [[nodiscard]] bool is_pointer() const noexcept {
        return kind == ParamKind::global || kind == ParamKind::constant || kind == ParamKind::local;
    }
    [[nodiscard]] Checked checked() const noexcept;
    /// "global const float*", "write_only image2d_t"
    [[nodiscard]] std::string declared_type() const;

    friend bool operator==(const Param&, const Param&) = default;
};

/// "global const float* x"
OCLPP_API std::string to_string(const Param& param);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Param& param);

} // namespace oclpp
