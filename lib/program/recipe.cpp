#include "program/recipe.hpp"

#include "driver/query.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

Handle<cl_program> create_with_il(const ContextState& context, const std::string& module) {
    const Device& device = context.devices.front().device;
    auto* entry =
        device.version_at_least(2, 1) && clCreateProgramWithIL.exists() ? +clCreateProgramWithIL : nullptr;
    if (entry == nullptr) {
        entry = reinterpret_cast<decltype(entry)>(
            clGetExtensionFunctionAddressForPlatform(device.platform().handle(), "clCreateProgramWithILKHR"));
    }
    if (entry == nullptr) {
        throw Unsupported(
            cat("device '", device.name(), "' reports SPIR-V, but its driver has no function that loads it"));
    }
    return create("clCreateProgramWithIL", entry, context.handle.get(), module.data(), module.size());
}

Handle<cl_program> create_program(const ContextState& context, const Unit& unit, const Variation& variation) {
    if (unit.spirv) {
        return create_with_il(context, *unit.spirv);
    }
    const bool renumbers = context.quirks().quotes_lines_by_position;
    const std::string text =
        cat(variation.before, renumbers ? numbered_by_position(*unit.source) : unit.source->text,
            variation.after);
    const char* start = text.c_str();
    const std::size_t length = text.size();
    return create("clCreateProgramWithSource", clCreateProgramWithSource, context.handle.get(), 1U, &start,
                  &length);
}

/// The devices to build for, as the driver takes them. All of a context's go unlisted.
class DeviceList {
public:
    explicit DeviceList(const ContextState& context) {
        if (context.part_of) {
            for (const DeviceFacts& facts : context.devices) {
                ids_.push_back(facts.device.handle());
            }
        }
    }
    [[nodiscard]] cl_uint count() const { return static_cast<cl_uint>(ids_.size()); }
    [[nodiscard]] const cl_device_id* ids() const { return ids_.empty() ? nullptr : ids_.data(); }

private:
    std::vector<cl_device_id> ids_;
};

} // namespace

Attempt compile_unit(const ContextState& context, const Unit& unit, const Variation& variation) {
    Attempt attempt{create_program(context, unit, variation)};
    const DeviceList devices(context);
    attempt.status = clCompileProgram(attempt.program.get(), devices.count(), devices.ids(),
                                      cat(unit.source->options, variation.options).c_str(), 0, nullptr,
                                      nullptr, nullptr, nullptr);
    return attempt;
}

std::vector<const Source*> Recipe::sources() const {
    std::vector<const Source*> all;
    std::ranges::transform(units, std::back_inserter(all),
                           [](const Unit& unit) { return unit.source.get(); });
    return all;
}

Attempt Recipe::make(const ContextState& context, const Variation& variation,
                     std::optional<std::size_t> only) const {
    if (!links()) {
        const Unit& unit = units.front();
        Attempt attempt{create_program(context, unit, variation)};
        const DeviceList devices(context);
        attempt.status =
            clBuildProgram(attempt.program.get(), devices.count(), devices.ids(),
                           cat(unit.source->options, variation.options).c_str(), nullptr, nullptr);
        return attempt;
    }
    Recipe varied = *this;
    for (std::size_t index = 0; index < units.size(); ++index) {
        if (only.value_or(index) == index) {
            Attempt compiled = compile_unit(context, units[index], variation);
            if (!compiled) {
                return compiled;
            }
            varied.units[index].object = compiled.program;
        }
    }
    return varied.link(context);
}

Attempt Recipe::link(const ContextState& context) const {
    std::vector<cl_program> objects;
    std::ranges::transform(units, std::back_inserter(objects),
                           [](const Unit& unit) { return unit.object.get(); });
    const DeviceList devices(context);
    const auto with = [&](const std::string& options) {
        Attempt attempt;
        attempt.program = Handle<cl_program>::adopt(clLinkProgram(
            context.handle.get(), devices.count(), devices.ids(), options.c_str(),
            static_cast<cl_uint>(objects.size()), objects.data(), nullptr, nullptr, &attempt.status));
        return attempt;
    };
    // OpenCL has no such option for the linker, yet one driver needs it there.
    const Attempt attempt = with(cat(link_options, arg_info_option));
    return attempt.status == CL_INVALID_LINKER_OPTIONS ? with(link_options) : attempt;
}

std::string log_of(const Attempt& attempt, const ContextState& context, const Source& source) {
    if (!attempt.program) {
        return {};
    }
    std::vector<std::string> logs;
    std::vector<std::string> named;
    for (const DeviceFacts& device : context.devices) {
        std::string log = map_log(query<std::string>(clGetProgramBuildInfo, attempt.program.get(),
                                                     device.device.handle(), CL_PROGRAM_BUILD_LOG),
                                  source);
        if (!log.empty() && std::ranges::find(logs, log) == logs.end()) {
            named.push_back(cat("on device '", device.name, "':\n", log));
            logs.push_back(std::move(log));
        }
    }
    return join(logs.size() > 1 ? named : logs, "\n");
}

} // namespace oclpp::detail
