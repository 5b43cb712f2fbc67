#pragma once

#include "memory/memory_state.hpp"
#include "program/program_state.hpp"

#include <oclpp/program/arg.hpp>

namespace oclpp::detail {

/// An argument in the form that `clSetKernelArg` takes.
struct DriverArg {
    [[nodiscard]] const void* value() const { return in_word ? &word : elsewhere; }

    std::size_t size = 0;
    bool in_word = false;
    /// A small value, converted if need be, or a `cl_mem`.
    std::uint64_t word = 0;
    const void* elsewhere = nullptr;
    /// `elsewhere` is itself the argument, an address in shared virtual memory.
    bool is_address = false;
    /// Any other value of the argument's type could be passed as it is, with no new check.
    bool takes_any_value = false;
    /// Its tracker is null unless the kernel can touch a buffer through it.
    Use use;
};

/// Of an argument that is known to hold memory.
inline MemoryState& memory_in(const Arg& arg) {
    return static_cast<MemoryState&>(*arg.object);
}

/// Throws ArgError if `arg` does not fit parameter `index`, and Error if it is of another context. The
/// result may point into `arg`.
DriverArg check_arg(const Signature& kernel, std::size_t index, const Arg& arg, const ContextState& context);

/// Throws ArgError, with the signature, if there is no such parameter.
std::size_t param_index(const Signature& kernel, const ParamKey& key);

/// "kernel 'saxpy', argument 2 'a': "
std::string arg_prefix(const Signature& kernel, std::size_t index);

} // namespace oclpp::detail
