#pragma once

#include "program/arguments/probe.hpp"
#include "program/program_state.hpp"
#include "program/source/code.hpp"

namespace oclpp::detail {

/// Asks the compiler what the names of a program's own types stand for. A second build would double the time,
/// so the names that the code shows are asked about in the program's own build.
class TypeProbe {
public:
    /// All three must outlive it.
    TypeProbe(ContextState& context, const Recipe& recipe, const Code& code);

    /// For the end of the program's source; empty if there is nothing to ask.
    [[nodiscard]] std::string_view text() const noexcept {
        return early_ ? std::string_view(early_->text()) : "";
    }
    /// Takes the answers from a program that was built with that text.
    void read(cl_program program);
    /// Fills in the parameters' types. It builds the source again for those that have no answer yet, and
    /// those that the compiler can't tell about stay as they are.
    void resolve(std::vector<Signature>& kernels);

private:
    using Names = std::vector<std::string>;
    struct Answer {
        ElementType type;
        ElementType array_element = {};
        bool is_sampler = false;
        bool is_enum = false;
        std::size_t alignment = 0;
    };

    static void apply(const Answer& answer, Param& param);
    [[nodiscard]] std::string without_macros(const Names& types) const;
    [[nodiscard]] Probe probe_for(const Names& types, bool compares) const;
    void take_answers(std::size_t unit, const Names& types, const std::vector<cl_ulong>& values);
    bool ask(std::size_t unit, const Names& types, bool compares);
    void ask_about_all(std::size_t unit, const Names& types);
    void resolve_image(std::size_t unit, Param& param) const;
    [[nodiscard]] std::optional<std::size_t> declaring_unit(const Signature& kernel) const;

    ContextState& context_;
    const Recipe& recipe_;
    const Code& code_;
    Names early_types_;
    std::optional<Probe> early_;
    /// By the unit and the type's name.
    std::map<std::pair<std::size_t, std::string>, Answer> answers_;
};

} // namespace oclpp::detail
