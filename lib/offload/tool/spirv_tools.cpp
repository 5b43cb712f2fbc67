#include "offload/tool/spirv_tools.hpp"

#include "base/check.hpp"
#include "base/files.hpp"
#include "program/source/source_file.hpp"

#include <random>

#ifdef _WIN32
#include <process.h>
#else
#include <spawn.h>
#include <sys/wait.h>

extern char** environ; // NOLINT(readability-redundant-declaration): not every system's headers have it
#endif

namespace oclpp::detail {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
constexpr std::string_view path_separator = ";";
constexpr std::string_view program_suffix = ".exe";
#else
constexpr std::string_view path_separator = ":";
constexpr std::string_view program_suffix;
#endif

fs::path in_path(const std::string& name) {
    for (const std::string& folder : split(environment("PATH"), path_separator)) {
        fs::path program = native(folder) / native(cat(name, program_suffix));
        if (std::error_code ignored; fs::is_regular_file(program, ignored)) {
            return program;
        }
    }
    return {};
}

/// With no shell between.
void run(std::vector<std::string> words) {
    const std::string program = words.front();
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) {
#ifdef _WIN32
        word = cat('"', word, '"');
#endif
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
#ifdef _WIN32
    const bool succeeded = _spawnv(_P_WAIT, program.c_str(), pointers.data()) == 0;
#else
    pid_t child = 0;
    int status = 0;
    const bool succeeded =
        posix_spawn(&child, program.c_str(), nullptr, nullptr, pointers.data(), environ) == 0 &&
        waitpid(child, &status, 0) == child && status == 0;
#endif
    if (!succeeded) {
        refuse(CL_BUILD_PROGRAM_FAILURE, "no SPIR-V could be made, since ", program, " failed");
    }
}

class ScratchFolder {
public:
    ScratchFolder() {
        std::random_device random;
        do {
            path_ = fs::temp_directory_path() / cat("oclpp-offload-", random(), random());
        } while (!fs::create_directory(path_));
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] std::string file(const char* name) const { return Path(path_ / name).string(); }

private:
    fs::path path_;
};

} // namespace

std::optional<SpirvTools> SpirvTools::find() {
    std::vector<std::string> suffixes;
    for (int release = 40; release >= 13; --release) {
        suffixes.push_back(cat('-', release));
    }
    suffixes.emplace_back();
    for (const std::string& suffix : suffixes) {
        SpirvTools tools;
        tools.clang_ = in_path("clang" + suffix);
        tools.translator_ = in_path("llvm-spirv" + suffix);
        if (!tools.clang_.empty() && !tools.translator_.empty()) {
            return tools;
        }
    }
    return std::nullopt;
}

std::string SpirvTools::compile(const Source& source, const std::vector<std::string>& extensions) const {
    const ScratchFolder scratch;
    replace_file(native(scratch.file("kernels.cl")), source.text);
    // Unoptimised, since the translator refuses some of what the optimiser makes, and the driver optimises.
    std::vector<std::string> clang{Path(clang_).string(), "-c",  "-target", "spir64",
                                   "-emit-llvm",          "-O1", "-Xclang", "-disable-llvm-passes",
                                   "-cl-kernel-arg-info", "-w"};
    std::string enabled = "-cl-ext=-all";
    for (const std::string& extension : extensions) {
        enabled += extension.starts_with("cl_khr_") ? ",+" + extension : "";
    }
    clang.insert(clang.end(), {"-Xclang", enabled});
    for (std::string& option : split(source.options, " ")) {
        clang.push_back(std::move(option));
    }
    clang.insert(clang.end(), {scratch.file("kernels.cl"), "-o", scratch.file("kernels.bc")});
    run(clang);
    run({Path(translator_).string(), "--spirv-max-version=1.2", scratch.file("kernels.bc"), "-o",
         scratch.file("kernels.spv")});
    return read_file(native(scratch.file("kernels.spv")), source_limit);
}

} // namespace oclpp::detail
