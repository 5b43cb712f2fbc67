#include "program/compile.hpp"

#include <algorithm>

namespace oclpp {
using namespace detail;

std::string ProgramObject::build_log() const {
    return require(state_).log;
}

Context ProgramObject::context() const {
    return to_context(Ref<ContextState>(&require(state_).context->whole()));
}

cl_program ProgramObject::handle() const noexcept {
    return state_ ? state_->unit.object.get() : nullptr;
}

Program Program::link(const std::vector<ProgramObject>& objects, std::string_view options, Site site) {
    return located(site, [&] {
        if (objects.empty()) {
            refuse(CL_INVALID_VALUE,
                   "link needs at least one ProgramObject; make them with ProgramBuilder::compile");
        }
        if (contains(options, "-create-library")) {
            refuse(CL_INVALID_LINKER_OPTIONS, "link makes programs that run; for a library, keep its "
                                              "ProgramObjects and link them into each");
        }
        ContextState& context = *state_of(objects.front()).context;
        Recipe recipe{.units = {}, .link_options = std::string(options)};
        for (auto object = objects.begin(); object != objects.end(); ++object) {
            ContextState& other = *state_of(*object).context;
            require_same_context(context.whole(), "the first object", other.whole(), "another");
            if (!std::ranges::equal(context.devices, other.devices, {}, &DeviceFacts::device,
                                    &DeviceFacts::device)) {
                refuse(CL_INVALID_OPERATION,
                       "the objects were compiled for different devices; give their builders the same");
            }
            if (std::find(objects.begin(), object, *object) == object) {
                recipe.units.push_back(state_of(*object).unit);
            }
        }
        return Internals::make<Program>(build(context, std::move(recipe)));
    });
}

} // namespace oclpp
