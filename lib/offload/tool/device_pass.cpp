#include "driver/quirks.hpp"
#include "offload/load.hpp"
#include "offload/tool/kernel_file.hpp"
#include "offload/tool/outputs.hpp"
#include "offload/tool/passes.hpp"
#include "offload/tool/spirv_tools.hpp"
#include "program/cache/saved_program.hpp"
#include "program/compile.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// Tells the driver which launches its binaries are for, unless the user has. It sets a variable of the
/// environment, so it must run before a driver has started threads.
void ask_for_launch_shapes() {
    const auto [variable, shapes] = quirks::binary_shapes;
    if (environment(variable).empty()) {
#ifdef _WIN32
        _putenv_s(variable, shapes);
#else
        setenv(variable, shapes, 1);
#endif
    }
}

/// A context for each platform of the devices that were asked for, else one of the default device.
std::vector<Context> contexts_for(const DeviceSettings& settings) {
    if (settings.source_only) {
        return {};
    }
    const std::vector<Device> present = Device::list();
    if (present.empty()) {
        note("this machine has no OpenCL device, so the bundle holds no binaries, and the checks of "
             "kernels and their arguments are left to run time");
        return {};
    }
    std::vector<Device> chosen;
    for (const std::string& spec : settings.devices) {
        const std::vector<Device> named = spec == "all" ? present : std::vector{Device::select(spec, {})};
        chosen.insert(chosen.end(), named.begin(), named.end());
    }
    if (chosen.empty()) {
        chosen.push_back(Device::select(Site()));
    }
    std::set<std::string> models;
    std::erase_if(chosen,
                  [&](const Device& device) { return !models.insert(device_identity(device)).second; });
    std::vector<Context> contexts;
    for (const Platform& platform : Platform::list()) {
        std::vector<Device> its;
        std::ranges::copy_if(chosen, std::back_inserter(its),
                             [&](const Device& device) { return device.platform() == platform; });
        if (!its.empty()) {
            contexts.push_back(create_context(its));
        }
    }
    return contexts;
}

/// A pointer to arrays also takes memory of their elements, but a bundle has no field for that second type.
/// So it stores neither.
void forget_array_types(Signature& kernel) {
    for (Param& param : kernel.params) {
        if (param.array_element.size != 0) {
            param.type = {};
        }
    }
}

class DevicePass {
public:
    explicit DevicePass(const DeviceSettings& settings) : settings_(settings) {
        for (const std::string& path : std::set(settings.files.begin(), settings.files.end())) {
            files_.emplace_back(path, settings.common);
        }
        contexts_ = contexts_for(settings);
        tools_ = settings.spirv ? SpirvTools::find() : std::nullopt;
        if (settings.spirv && !tools_) {
            note("the bundle holds no SPIR-V, which needs clang and llvm-spirv of one release in PATH "
                 "(Debian: clang-15 llvm-spirv-15)");
        }
    }

    DeviceResult run(const Manifest& manifest) {
        for (const KernelFile& file : files_) {
            if (file.parameters.empty()) {
                add_plain(file);
            }
        }
        for (const auto& [name, instance] : manifest) {
            if (!owners_.contains(name)) {
                add(file_of(instance), instance);
            }
        }
        DeviceResult result;
        for (const KernelFile& file : files_) {
            result.inputs.insert(file.inputs.begin(), file.inputs.end());
        }
        // In the order of the instances, which is the same wherever the files lie.
        for (const auto& [name, owner] : owners_) {
            if (BundledProgram& program = owner.second->program; program.source) {
                finish(*owner.second, name);
                result.programs.push_back(std::exchange(program, {}));
            }
        }
        return result;
    }

private:
    /// A file with one set of arguments, before it has its binaries and SPIR-V.
    struct Draft {
        BundledProgram program;
        /// One for each context, or none if it is unchecked.
        std::vector<Ref<ProgramState>> built;
    };

    /// Builds a file with these arguments, the first time. Errors start with `label`.
    Draft& draft(const KernelFile& file, const std::vector<std::string>& arguments,
                 const std::string& label) {
        const auto key = std::pair(&file, arguments);
        if (const auto found = drafts_.find(key); found != drafts_.end()) {
            return found->second;
        }
        Draft made{{arguments}, {}};
        made.program.source = std::make_shared<const Source>(file.source(arguments, true));
        const Unit unit{std::make_shared<const Source>(file.source(arguments, false))};
        try {
            for (const Context& context : contexts_) {
                made.built.push_back(build_or_explain(state_of(context), unit, arguments));
                if (const std::string& log = made.built.back()->facts.log; !log.empty()) {
                    note(cat(label, ":\n", log));
                }
            }
        } catch (Error& error) {
            error.prefix(label + ": ");
            // The device that was to check it is not the one that has to run it.
            if (dynamic_cast<const Unsupported*>(&error) == nullptr || !settings_.devices.empty()) {
                throw;
            }
            note(cat(error.what(), ", so its checks are left to run time"));
        }
        if (!made.built.empty()) {
            made.program.signatures = made.built.front()->facts.kernels;
            for (Signature& kernel : made.program.signatures) {
                // This throws for a kernel that the driver refuses, which would seem to have no parameters.
                (void)made.built.front()->kernel(kernel.name);
                forget_array_types(kernel);
            }
        } else {
            for (const std::string& include : unit.source->unresolved) {
                if (warned_.insert(include).second) {
                    note(cat("warning: ", include));
                }
            }
        }
        return drafts_.emplace(key, std::move(made)).first->second;
    }

    static Ref<ProgramState> build_or_explain(ContextState& context, const Unit& unit,
                                              const std::vector<std::string>& arguments) {
        try {
            return build(context, {{unit}});
        } catch (const BuildError& error) {
            require_types(context, arguments, error);
            throw;
        }
    }

    void add_plain(const KernelFile& file) {
        const Draft& plain = draft(file, {}, file.path);
        std::set<std::string> kernels = plain.built.empty() ? file.kernels : std::set<std::string>();
        for (const Signature& kernel : plain.program.signatures) {
            kernels.insert(kernel.name);
        }
        for (const std::string& kernel : kernels) {
            add(file, {kernel});
        }
    }

    void add(const KernelFile& file, const Instance& instance) {
        const std::string name = to_string(instance);
        Draft& made = draft(file, instance.arguments, name);
        if (!made.built.empty() && made.program.signature(instance.kernel) == nullptr) {
            refuse(CL_INVALID_KERNEL_NAME, name, ": ", file.path,
                   " has this kernel only in a conditional branch that is not taken");
        }
        if (const auto [owner, is_new] = owners_.try_emplace(name, &file, &made); !is_new) {
            refuse_duplicate(instance, *owner->second.first, file);
        }
        made.program.kernels.push_back(instance.kernel);
    }

    [[noreturn]] static void refuse_duplicate(const Instance& instance, const KernelFile& a,
                                              const KernelFile& b) {
        refuse(CL_INVALID_KERNEL_NAME, instance, ": both ", a.path, " and ", b.path,
               " have this kernel; rename one, or give each a bundle of its own");
    }

    /// Whether a macro makes the kernel. With no driver, all that can be said is that the file has the word.
    bool makes(const KernelFile& file, const Instance& instance) {
        if (contexts_.empty()) {
            return file.words.contains(instance.kernel);
        }
        try {
            const Draft& made = draft(file, instance.arguments, to_string(instance));
            return made.built.empty() ? file.words.contains(instance.kernel)
                                      : made.program.signature(instance.kernel) != nullptr;
        } catch (const BuildError&) {
            if (file.words.contains(instance.kernel)) {
                throw;
            }
            return false;
        }
    }

    const KernelFile& file_of(const Instance& instance) {
        const auto spells = [&](const KernelFile& file) { return file.kernels.contains(instance.kernel); };
        const auto spelled = std::ranges::find_if(files_, spells);
        const auto fits = [&](const KernelFile& file) {
            return file.parameters.size() == instance.arguments.size();
        };
        const bool is_spelled =
            std::ranges::any_of(files_, [&](const KernelFile& file) { return fits(file) && spells(file); });
        const KernelFile* found = nullptr;
        for (const KernelFile& file : files_) {
            if (fits(file) && (is_spelled ? spells(file) : makes(file, instance))) {
                if (found != nullptr) {
                    refuse_duplicate(instance, *found, file);
                }
                found = &file;
            }
        }
        if (found != nullptr) {
            return *found;
        }
        if (spelled != files_.end()) {
            refuse(CL_INVALID_KERNEL_NAME, instance, " gives ",
                   counted(instance.arguments.size(), "parameter"), ", but ", spelled->description());
        }
        std::vector<std::string> known;
        for (const KernelFile& file : files_) {
            for (const std::string& kernel : file.kernels) {
                known.push_back(to_string(Instance{kernel, file.parameters}));
            }
        }
        refuse(CL_INVALID_KERNEL_NAME, instance, ": there is no such kernel; the files have ",
               known.empty() ? "none" : join(known, ", "));
    }

    /// The extensions that the signatures were read with, so that SPIR-V takes the same branches.
    [[nodiscard]] std::vector<std::string> extensions_for(const Draft& made) const {
        if (!made.built.empty()) {
            return contexts_.front().device().extensions();
        }
        std::vector<std::string> usual{
            "cl_khr_byte_addressable_store",    "cl_khr_fp64",
            "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
            "cl_khr_local_int32_base_atomics",  "cl_khr_local_int32_extended_atomics"};
        for (const std::string& argument : made.program.arguments) {
            usual.emplace_back(extension_for(argument));
        }
        return usual;
    }

    /// Adds the binaries and the SPIR-V.
    void finish(Draft& made, const std::string& label) const {
        try {
            if (!settings_.devices.empty()) {
                for (const Ref<ProgramState>& program : made.built) {
                    made.program.binaries.push_back(save_program(*program));
                }
            }
            if (tools_) {
                made.program.spirv = tools_->compile(*made.program.source, extensions_for(made));
            }
        } catch (Error& error) {
            error.prefix(label + ": ");
            throw;
        }
    }

    const DeviceSettings& settings_;
    std::vector<KernelFile> files_;
    std::vector<Context> contexts_;
    std::optional<SpirvTools> tools_;
    std::map<std::pair<const KernelFile*, std::vector<std::string>>, Draft> drafts_;
    /// Where each instance comes from.
    std::map<std::string, std::pair<const KernelFile*, Draft*>> owners_;
    std::set<std::string> warned_;
};

} // namespace

DeviceResult device_pass(const Manifest& manifest, const DeviceSettings& settings) {
    ask_for_launch_shapes();
    return DevicePass(settings).run(manifest);
}

} // namespace oclpp::detail
