#pragma once

#include "program/source/source.hpp"
#include "runtime/context_state.hpp"

namespace oclpp::detail {

/// One try at building, compiling or linking for the devices of a context, or of a part of one.
struct Attempt {
    explicit operator bool() const noexcept { return status == CL_SUCCESS; }

    /// A failed link may leave none.
    Handle<cl_program> program;
    cl_int status = CL_SUCCESS;
};

/// What the compiler sees at once: a source, or a SPIR-V module.
struct Unit {
    /// The driver reads no file beside it, so it always gives the same program.
    [[nodiscard]] bool is_whole() const noexcept { return spirv || !source->opaque; }

    /// For SPIR-V its text is empty, and it is opaque.
    std::shared_ptr<const Source> source;
    std::shared_ptr<const std::string> spirv = nullptr;
    /// Null unless it is compiled apart.
    Handle<cl_program> object = {};
};

/// A change to a unit, for a build that is only to tell something about it.
struct Variation {
    std::string_view before = {};
    std::string_view after = {};
    std::string_view options = {};
};

inline constexpr std::string_view arg_info_option = " -cl-kernel-arg-info";

/// How a program is made: of one unit, or by linking the objects of several.
struct Recipe {
    [[nodiscard]] bool links() const noexcept { return static_cast<bool>(units.front().object); }

    [[nodiscard]] std::vector<const Source*> sources() const;

    /// Makes the program. With `only`, just that unit is varied and, if it has an object, compiled anew.
    [[nodiscard]] Attempt make(const ContextState& context, const Variation& variation,
                               std::optional<std::size_t> only = {}) const;
    /// Links the objects as they are.
    [[nodiscard]] Attempt link(const ContextState& context) const;

    /// Empty for a program that the library was handed built.
    std::vector<Unit> units;
    std::string link_options = {};
    /// What the driver got after the source of a program of one unit.
    std::string appended = {};
};

Attempt compile_unit(const ContextState& context, const Unit& unit, const Variation& variation);

/// Each distinct log once, under its device's name if they differ.
std::string log_of(const Attempt& attempt, const ContextState& context, const Source& source);

} // namespace oclpp::detail
