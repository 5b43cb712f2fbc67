#include "program/arguments/probe.hpp"
#include "program/program_state.hpp"

#include <oclpp/program/layout.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

/// Two for the type, then two for each member, in the order of HostLayout.
std::vector<std::string> questions(const std::vector<HostLayout>& members) {
    std::vector<std::string> expressions{"sizeof(oclpp_type)",
                                         "sizeof(struct oclpp_padded) - sizeof(oclpp_type)"};
    for (const HostLayout& member : members) {
        const std::string place = cat("((__global oclpp_type*)oclpp_out)->", member.name);
        expressions.push_back(cat("sizeof(", place, ')'));
        expressions.push_back(cat("(__global const char*)&", place, " - (__global const char*)oclpp_out"));
    }
    return expressions;
}

std::string differences(const HostLayout& whole, const std::vector<HostLayout>& members,
                        const std::vector<cl_ulong>& device) {
    std::string list;
    const auto compare = [&](const std::string& what, std::size_t on_host, cl_ulong on_device) {
        if (on_host != on_device) {
            list += cat("\n  ", what, ": ", on_host, " on the host, ", on_device, " on the device");
        }
    };
    compare("size", whole.size, device[0]);
    compare("alignment", whole.place, device[1]);
    for (std::size_t i = 0; i < members.size(); ++i) {
        compare(cat("offset of '", members[i].name, '\''), members[i].place, device[3 + (2 * i)]);
        compare(cat("size of '", members[i].name, '\''), members[i].size, device[2 + (2 * i)]);
    }
    return list;
}

void compare(const ProgramState& program, const HostLayout& whole, const std::vector<HostLayout>& members) {
    ContextState& context = *program.built_for;
    const std::vector<Unit>& units = program.recipe.units;
    if (std::ranges::all_of(units, [](const Unit& unit) { return unit.spirv != nullptr; })) {
        throw Unsupported("check_layout needs the program's source, and this one was made of a binary, "
                          "SPIR-V or a foreign handle");
    }
    const std::string declarations = cat(
        "typedef ", whole.name, " oclpp_type;\nstruct oclpp_padded { char oclpp_c; oclpp_type oclpp_t; };");
    const Probe probe(declarations, questions(members), false);
    std::vector<std::string> logs;
    bool found = false;
    for (std::size_t index = 0; index < units.size(); ++index) {
        if (units[index].spirv) {
            continue;
        }
        const Attempt built = probe.build(context, program.recipe, index);
        if (!built) {
            logs.push_back(log_of(built, context, *units[index].source));
            continue;
        }
        for (std::size_t device = 0; device < context.devices.size(); ++device) {
            if (const std::string list =
                    differences(whole, members, probe.values(context, built.program.get(), device));
                !list.empty()) {
                refuse(CL_INVALID_VALUE, "the layout of '", whole.name, "' on device '",
                       context.devices[device].name, "' differs from the host's, in bytes:", list,
                       "\nuse types of the same size and alignment on both sides, such as oclpp's float3 and "
                       "float4");
            }
        }
        found = true;
    }
    if (!found) {
        throw BuildError(CL_BUILD_PROGRAM_FAILURE,
                         cat("check_layout: the program has no type '", whole.name,
                             members.empty() ? "'" : "' with all those members"),
                         join(logs, "\n"));
    }
}

} // namespace

void compare_layouts(const Program& program, const HostLayout& whole, const std::vector<HostLayout>& members,
                     Site site) {
    located(site, [&] { compare(state_of(program), whole, members); });
}

} // namespace oclpp::detail
