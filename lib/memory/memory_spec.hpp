#pragma once

// What the builders of buffers, images and shared virtual memory have in common.

#include "memory/memory_state.hpp"

#include <oclpp/memory/memory_builder.hpp>

namespace oclpp::detail {

/// What a builder was told.
struct MemorySpec {
    /// The context, from wherever it was given. Throws Error, speaking of `noun`, if there is none or there
    /// are two.
    [[nodiscard]] Ref<ContextState> checked_context(std::string_view noun) const;
    /// The flags, with those that the host range implies. Throws Error if anything contradicts.
    [[nodiscard]] MemFlags checked_flags(std::string_view noun) const;
    /// The host memory that an array starts from, cut to its length; empty if there is none.
    [[nodiscard]] std::span<std::byte> checked_host(const ElementType& element, std::size_t alignment) const;
    [[nodiscard]] const std::optional<HostData>& host() const { return used ? used : copied; }

    /// Sends a command that gives new memory its first contents.
    void initialise(Operation* command) const;

    Context context;
    Queue queue;
    MemFlags flags{};
    std::vector<std::byte> fill;
    std::optional<HostData> copied;
    std::optional<HostData> used;

    std::optional<std::size_t> len;
    SvmGrain grain = SvmGrain::coarse;

    Dims dims;
    std::optional<std::size_t> layers;
    std::optional<ImageFormat> format;
    std::optional<Memory> storage;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

} // namespace oclpp::detail
