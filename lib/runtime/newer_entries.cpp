#include "runtime/newer_entries.hpp"

#include "base/check.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace oclpp::detail {
namespace {

/// Converts to the type of the entry that it initialises.
struct Named {
    const char* name;

    template <class Function>
    operator Function*() const noexcept {
#ifdef _WIN32
        const HMODULE loader = GetModuleHandleW(L"opencl.dll");
        return loader == nullptr
                   ? nullptr
                   : reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(loader, name)));
#else
        return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
#endif
    }
};

} // namespace

NewerEntries::NewerEntries() noexcept
    : svm_alloc(Named{"clSVMAlloc"}), svm_free(Named{"clSVMFree"}), svm_copy(Named{"clEnqueueSVMMemcpy"}),
      svm_fill(Named{"clEnqueueSVMMemFill"}), svm_map(Named{"clEnqueueSVMMap"}),
      svm_unmap(Named{"clEnqueueSVMUnmap"}), svm_migrate(Named{"clEnqueueSVMMigrateMem"}),
      set_svm_arg(Named{"clSetKernelArgSVMPointer"}), set_exec_info(Named{"clSetKernelExecInfo"}),
      create_with_il(Named{"clCreateProgramWithIL"}), clone_kernel(Named{"clCloneKernel"}) {
#ifdef _WIN32
    can_link = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") == nullptr;
#endif
}

bool NewerEntries::has_svm() const noexcept {
    return [](auto... entries) {
        return ((entries != nullptr) && ...);
    }(svm_alloc, svm_free, svm_copy, svm_fill, svm_map, svm_unmap, set_svm_arg, set_exec_info);
}

const NewerEntries& newer_entries() {
    return immortal<NewerEntries>();
}

} // namespace oclpp::detail
