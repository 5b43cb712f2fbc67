#pragma once

#include <oclpp/runtime/context.hpp>

namespace oclpp {

/// When reads and writes of ordinary host memory go through pinned chunks and worker threads.
enum class StagingMode : std::uint8_t {
    /// For large transfers to and from a device with memory of its own.
    automatic,
    /// At any size and on any device. Pinned memory still goes directly.
    always,
    never,
};

struct StagingOptions {
    StagingMode mode = StagingMode::automatic;
    /// The threads that help the caller to copy; at most 256. With 0, the library chooses from the number of
    /// cores.
    std::size_t threads = 0;
    /// The most pinned memory that the context may hold for staging; at least 8 KiB.
    std::size_t memory_bytes = std::size_t{128} << 20U;
};

struct StagingStats {
    /// What has been staged since the options were last set.
    std::size_t transfers = 0;
    std::size_t transferred_bytes = 0;
    /// What is held now.
    std::size_t threads = 0;
    std::size_t pinned_bytes = 0;
};

/// Applies to commands enqueued from now on. Threads and memory are acquired on first use, and released when
/// the options are set again or the context goes.
OCLPP_API void set_staging(const Context& context, const StagingOptions& options,
                           Site site = Site::current());
OCLPP_API StagingOptions staging_options(const Context& context);
OCLPP_API StagingStats staging_stats(const Context& context);

} // namespace oclpp
