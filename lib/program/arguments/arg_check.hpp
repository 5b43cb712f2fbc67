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
    /// For an integer that is converted: the `word` of any smaller one needs no change and no new check.
    std::uint64_t converts_plainly_below = 0;
    /// For a buffer: the note that tells whether another could take its place.
    std::atomic<std::uint64_t> MemoryState::* admitted_in = nullptr;
    /// Its tracker is null unless the kernel can touch a buffer through it.
    Use use;
};

/// Of an argument that is known to hold memory.
inline MemoryState& memory_in(const Arg& arg) {
    return static_cast<MemoryState&>(*arg.object);
}

/// Calls `visit` with a value of the host's type for the integer type `scalar`.
template <class Visit>
auto with_integer(Scalar scalar, Visit visit) {
    switch (scalar) {
    case Scalar::i8: return visit(std::int8_t{});
    case Scalar::u8: return visit(std::uint8_t{});
    case Scalar::i16: return visit(std::int16_t{});
    case Scalar::u16: return visit(std::uint16_t{});
    case Scalar::i32: return visit(std::int32_t{});
    case Scalar::u32: return visit(std::uint32_t{});
    case Scalar::i64: return visit(std::int64_t{});
    default: return visit(std::uint64_t{});
    }
}

/// "Buffer<float>", "a Sampler"
std::string describe(const ArgType& type);

/// Throws ArgError if `arg` does not fit parameter `index`, and Error if it is of another context. The
/// result may point into `arg`.
DriverArg check_arg(const Signature& kernel, std::size_t index, const Arg& arg, const ContextState& context);

/// Throws ArgError, with the signature, if there is no such parameter.
std::size_t param_index(const Signature& kernel, const ParamKey& key);

/// "kernel 'saxpy', argument 2 'a': "
std::string arg_prefix(const Signature& kernel, std::size_t index);

} // namespace oclpp::detail
