#pragma once

#include "program/recipe.hpp"

#include <oclpp/program/param.hpp>
#include <oclpp/program/program.hpp>

namespace oclpp::detail {

struct Signature {
    std::string name;
    std::vector<Param> params;
    /// `for_each` may launch it in pieces.
    bool can_split = false;
    /// The program was built so that a global size need not be a multiple of the local size.
    bool allows_non_uniform_groups = false;
    /// The types come from SPIR-V, whose integers have no sign.
    bool lacks_signs = false;
    /// An estimate of a work-item's private arrays, on the high side.
    std::uint64_t private_bytes = 0;
    /// By the parameter's index, the alignment of a struct that it points to, as far as that is known.
    std::vector<std::size_t> alignments = {};
    /// What the driver answered when it was asked to create the kernel. After a failure, nothing else is
    /// known.
    cl_int refusal = CL_SUCCESS;
};

/// What is known of a built program beside its code.
struct ProgramFacts {
    /// The driver's refusal of a kernel may pass, so such a program must not be remembered.
    [[nodiscard]] bool has_refusal() const;

    /// The options that the driver got.
    std::string options;
    std::string log;
    /// Sorted by name.
    std::vector<Signature> kernels;
};

struct ProgramState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_PROGRAM;
    static constexpr std::string_view type_name = "Program";

    ProgramState(Handle<cl_program> raw, ContextState& of, ProgramFacts known)
        : handle(std::move(raw)), context(&of.whole()), built_for(&of), facts(std::move(known)) {}
    ~ProgramState() override;

    /// Throws Error, listing the kernels, if there is none of this name, and if the driver refuses it.
    [[nodiscard]] const Signature& kernel(std::string_view name) const;

    Handle<cl_program> handle;
    Ref<ContextState> context;
    /// `context`, or the part of it that has the program's devices.
    Ref<ContextState> built_for;
    ProgramFacts facts;
    Recipe recipe;
    bool from_cache = false;
    /// Only for the check of leaks.
    Site made_at;
    /// How many Kernels have been made of it.
    std::atomic<std::size_t> kernels_made = 0;
};

struct ObjectState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_PROGRAM;
    static constexpr std::string_view type_name = "ProgramObject";

    /// A context, or the part of one that has the object's devices.
    Ref<ContextState> context;
    Unit unit;
    std::string log;
};

/// Makes the state, so that wrapping its handle later finds it.
Ref<ProgramState> make_program(Handle<cl_program> handle, ContextState& context, ProgramFacts facts,
                               Recipe recipe = {});

/// What a context holds of a program. It can't hold the ProgramState, which would keep the context alive.
struct ProgramParts {
    static ProgramParts of(const ProgramState& program) {
        return {program.handle, program.facts, program.recipe};
    }
    [[nodiscard]] Ref<ProgramState> assemble(ContextState& context) const {
        return make_program(handle, context, facts, recipe);
    }

    Handle<cl_program> handle;
    ProgramFacts facts;
    Recipe recipe;
};

/// Whether it is one of OpenCL C's own, such as `image2d_t`.
inline bool is_image_type_name(std::string_view name) {
    return name.starts_with("image") && name.ends_with("_t") && is_digit(name[5]) && name[6] == 'd';
}

/// "saxpy(global float* y, float a)"
std::string to_string(const Signature& signature);

} // namespace oclpp::detail
