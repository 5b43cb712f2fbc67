#include "base/files.hpp"
#include "offload/tool/command_line.hpp"
#include "offload/tool/kernel_file.hpp"
#include "offload/tool/outputs.hpp"
#include "offload/tool/passes.hpp"

#include <oclpp/offload/instance.hpp>

#include <algorithm>
#include <iostream>

namespace oclpp::detail {
namespace {

using Words = std::span<const std::string>;

constexpr std::string_view usage = R"(usage: oclpp-offload metadata OBJECT... -o MANIFEST
       oclpp-offload device MANIFEST FILE.cl... -o BUNDLE [OPTION...]
       oclpp-offload host BUNDLE -o FOLDER [--name NAME] [--strict]
       oclpp-offload show BUNDLE
       oclpp-offload embed FILE.cl -o HEADER [OPTION...]

metadata  lists the instances that object files or static libraries use.
device    compiles those, and all plain kernels, into a bundle.
    -I FOLDER, -D NAME[=VALUE]  as for a compiler
    --option TEXT               more options for the driver's compiler
    --device SPEC               store binaries for it: all, gpu, cpu, 0:1, or part of a name
    --spirv                     store SPIR-V, if clang and llvm-spirv are in PATH
    --source-only               use no driver, and leave the checks to run time
    --depfile FILE              list the files that were read, for Ninja or Make
host      writes NAME.offload.hpp and NAME.offload.cpp, which embed the bundle.
    --name NAME                 for -DOCLPP_OFFLOAD_BUNDLE=NAME; by default the bundle's own
    --strict                    take only binaries at run time
show      prints a bundle's instances, their signatures and their forms.
embed     writes a header that has a file, with its includes, as the text oclpp::embedded::NAME.
    --name NAME                 by default the file's own, such as blur_cl
    -I FOLDER, --depfile FILE   as for the device pass
)";

void metadata(Words words) {
    const CommandLine line(words, {"-o"}, {});
    const std::string output = line.one("-o");
    update_file(output, write_manifest(metadata_pass(line.files())));
}

void device(Words words) {
    const CommandLine line(words, {"-o", "-I", "-D", "--option", "--device", "--depfile"},
                           {"--spirv", "--source-only"});
    if (line.files().size() < 2) {
        throw UsageError("the device pass needs a manifest, and then the kernel files");
    }
    if (line.has("--device") && line.has("--source-only")) {
        throw UsageError("--device needs a driver, and --source-only uses none");
    }
    const std::string output = line.one("-o");
    ProgramBuilder common;
    for (const std::string& folder : line.all("-I")) {
        common.include_dir(folder);
    }
    for (const std::string& macro : line.all("-D")) {
        const std::size_t equals = macro.find('=');
        common.define(macro.substr(0, equals), equals == std::string::npos ? "1" : macro.substr(equals + 1));
    }
    for (const std::string& option : line.all("--option")) {
        common.option(option);
    }
    const DeviceSettings settings{.files = {line.files().begin() + 1, line.files().end()},
                                  .common = checked_spec(common),
                                  .devices = line.all("--device"),
                                  .spirv = line.has("--spirv"),
                                  .source_only = line.has("--source-only")};
    const std::string& manifest = line.files().front();
    const DeviceResult result =
        device_pass(read_manifest(read_file(native(manifest), manifest_limit), manifest), settings);
    if (line.has("--depfile")) {
        update_file(line.one("--depfile"), depfile_text(output, result.inputs));
    }
    update_file(output, write_bundle(result.programs));
}

/// Calls `use` with the bytes of the one bundle that `line` names.
template <class Use>
void with_bundle(const CommandLine& line, Use use) {
    if (line.files().size() != 1) {
        throw UsageError("give one bundle");
    }
    const std::string bytes = read_file(native(line.files().front()), bundle_limit);
    try {
        use(bytes);
    } catch (Error& error) {
        error.prefix(cat('\'', line.files().front(), "': "));
        throw;
    }
}

std::string checked_name(std::string name, std::string_view whose) {
    if (!is_identifier(name)) {
        throw UsageError(
            cat(whose, " name is part of C++ names, and '", name, "' cannot be; give another with --name"));
    }
    return name;
}

void host(Words words) {
    const CommandLine line(words, {"-o", "--name"}, {"--strict"});
    const std::string folder = line.one("-o");
    std::string name;
    HostCode code;
    with_bundle(line, [&](std::string_view bundle) {
        name = checked_name(line.one("--name", Path(native(line.files().front()).stem()).string()),
                            "a bundle's");
        code = host_pass(bundle, name, line.has("--strict"));
    });
    const std::string stem = Path(native(folder) / name).string();
    update_file(stem + ".offload.hpp", code.header);
    update_file(stem + ".offload.cpp", code.source);
}

void show(Words words) {
    with_bundle(CommandLine(words, {}, {}), [](std::string_view bundle) {
        for (const BundledProgram& program : read_bundle(bundle)) {
            for (const std::string& kernel : program.kernels) {
                const Signature* signature = program.signature(kernel);
                std::cout << to_string(program.instance(kernel)) << "\n  "
                          << (signature != nullptr ? to_string(*signature) : "unchecked") << "\n  "
                          << (program.binaries.empty()
                                  ? ""
                                  : cat("binaries for ", counted(program.binaries.size(), "platform"), ", "))
                          << (program.spirv.empty() ? "" : "SPIR-V, ") << "source\n";
            }
        }
    });
}

void embed(Words words) {
    const CommandLine line(words, {"-o", "-I", "--name", "--depfile"}, {});
    if (line.files().size() != 1) {
        throw UsageError("give one file to embed");
    }
    const std::string& file = line.files().front();
    std::string usual_name = Path(native(file).filename()).string();
    std::ranges::replace_if(usual_name, [](char c) { return c == '.' || c == '-' || c == ' '; }, '_');
    const std::string name = checked_name(line.one("--name", usual_name), "an embedded file's");
    const Source source = expand_source({.pieces = {{file, std::nullopt}},
                                         .include_dirs = line.all("-I"),
                                         .portable = true,
                                         .embedded = true});
    require_whole(source, file, "embedded");
    for (const std::string& include : source.unresolved) {
        note(cat("warning: ", include));
    }
    if (line.has("--depfile")) {
        update_file(line.one("--depfile"),
                    depfile_text(line.one("-o"), {source.inputs.begin(), source.inputs.end()}));
    }
    update_file(line.one("-o"), embedding_header(source.text, name));
}

void run(Words words) {
    if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") != 0) {
        std::cout << usage;
        return;
    }
    if (words.size() == 1 && words.front() == "--version") {
        std::cout << "oclpp-offload " << version() << '\n';
        return;
    }
    for (const auto& [name, pass] : {std::pair{"metadata", &metadata},
                                     {"device", &device},
                                     {"host", &host},
                                     {"show", &show},
                                     {"embed", &embed}}) {
        if (!words.empty() && words.front() == name) {
            pass(words.subspan(1));
            return;
        }
    }
    throw UsageError(words.empty() ? "name a pass" : cat("there is no pass '", words.front(), '\''));
}

} // namespace
} // namespace oclpp::detail

int main(int argc, char** argv) {
    using namespace oclpp::detail;
    try {
        run(std::vector<std::string>(argv + 1, argv + argc));
        return 0;
    } catch (const UsageError& error) {
        note(error.what());
        std::cerr << '\n' << usage;
        return 2;
    } catch (const std::exception& error) {
        note(cat("error: ", error.what()));
        return 1;
    }
}
