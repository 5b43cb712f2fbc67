// Finds OpenCL's functions: first in the process, and then in a library that is opened at the first use.

#include "driver/loader.hpp"

#include "base/check.hpp"
#include "base/files.hpp"
#include "base/immortal.hpp"
#include "base/windows.hpp"
#include "driver/entries.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#include <unistd.h>
#endif

namespace oclpp::detail {
namespace {

#if defined(_WIN32)
constexpr const char* system_library = "OpenCL.dll";
#elif defined(__APPLE__)
constexpr const char* system_library = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#else
constexpr const char* system_library = "libOpenCL.so.1";
#endif

// dlsym doesn't see what a program defines without exporting it, as a static loader or a test double does.
// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming,hicpp-no-assembler)
#if defined(__ELF__) && !defined(OCLPP_LOADER_OF_PARENT)
// Weak references see those functions, and make the program depend on no library.
#define OCLPP_REFER_WEAKLY(name) [[gnu::weakref(#name)]] static decltype(::name) linked_##name;
OCLPP_SERIALIZED_ENTRIES(OCLPP_REFER_WEAKLY)
OCLPP_UNSERIALIZED_ENTRIES(OCLPP_REFER_WEAKLY)

void* linked_function(std::string_view wanted) {
    struct Linked {
        const char* name;
        void* address;
    };
#define OCLPP_ROW(name) Linked{#name, reinterpret_cast<void*>(&linked_##name)},
    for (const Linked& row : {OCLPP_SERIALIZED_ENTRIES(OCLPP_ROW) OCLPP_UNSERIALIZED_ENTRIES(OCLPP_ROW)}) {
        if (row.name == wanted) {
            return row.address;
        }
    }
    return nullptr;
}
#else
#ifdef __ELF__
// The parent project builds a loader of its own, which the linker would leave out for weak references.
// Naming the functions takes it in, and the build has the program export them.
#define OCLPP_TAKE_IN(name) asm(".globl " #name);
OCLPP_SERIALIZED_ENTRIES(OCLPP_TAKE_IN)
OCLPP_UNSERIALIZED_ENTRIES(OCLPP_TAKE_IN)
#endif

void* linked_function(std::string_view /*wanted*/) {
    return nullptr;
}
#endif
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming,hicpp-no-assembler)

/// The library that OCLPP_OPENCL_LIBRARY names, or else the system's. It is never closed.
struct OpenedLibrary {
#ifdef _WIN32
    OpenedLibrary()
        : named(environment("OCLPP_OPENCL_LIBRARY")), in_process(GetModuleHandleA(system_library)) {
        handle = LoadLibraryW(native(name()).c_str());
        failure = handle == nullptr ? std::system_category().message(static_cast<int>(GetLastError())) : "";
    }

    [[nodiscard]] void* find(const char* function) const {
        const HMODULE from = in_process != nullptr ? in_process : handle;
        return from != nullptr ? reinterpret_cast<void*>(GetProcAddress(from, function)) : nullptr;
    }
#else
    OpenedLibrary() : named(is_privileged() ? "" : environment("OCLPP_OPENCL_LIBRARY")) {
        // It is opened globally, as if it were linked, so that a test double can pass calls on to it.
        handle = dlopen(name().c_str(), RTLD_LAZY | RTLD_GLOBAL);
        failure = handle == nullptr ? dlerror() : "";
    }

    [[nodiscard]] static void* find(const char* function) { return dlsym(RTLD_DEFAULT, function); }

    /// Whoever starts such a program must not choose the code that it runs.
    static bool is_privileged() { return getuid() != geteuid() || getgid() != getegid(); }
#endif

    [[nodiscard]] std::string name() const { return named.empty() ? system_library : named; }

    std::string named;
    std::string failure;
#ifdef _WIN32
    HMODULE in_process;
    HMODULE handle;
#else
    void* handle;
#endif
};

} // namespace

std::string why_no_opencl_library() {
    if (clGetPlatformIDs.exists()) {
        return {};
    }
    const auto& library = immortal<OpenedLibrary>();
    const std::string cause = library.handle != nullptr ? "it has no clGetPlatformIDs" : library.failure;
    if (!library.named.empty()) {
        return cat("OCLPP_OPENCL_LIBRARY names '", library.named, "', which is no usable OpenCL library (",
                   cause, "); correct the variable, or unset it");
    }
    return cat(
        "no OpenCL loader is installed (", cause,
        "); install your GPU vendor's driver, or a loader and PoCL to run on the CPU (Debian and Ubuntu: "
        "ocl-icd-libopencl1 pocl-opencl-icd)");
}

void report_missing_function(const char* name) noexcept {
    reporting([&] {
        throw Unsupported(cat("the OpenCL library '", immortal<OpenedLibrary>().name(), "' has no function ",
                              name, "; oclpp needs a loader for OpenCL 1.2 or later"));
    });
}

} // namespace oclpp::detail

void* oclpp::opencl_function(const char* name) noexcept {
    void* address = nullptr;
    detail::reporting([&] {
        const auto& library = detail::immortal<detail::OpenedLibrary>();
        address = detail::linked_function(name);
        address = address != nullptr ? address : library.find(name);
    });
    return address;
}
