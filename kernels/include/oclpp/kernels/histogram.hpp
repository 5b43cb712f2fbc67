#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/program/kernel.hpp>

namespace oclpp::kernels {

/// Counts how often each byte occurs, for any length.
class OCLPP_MODULE_API Histogram {
public:
    static constexpr std::size_t bins = 256;

    /// Builds the kernel, with `queue` as its default.
    explicit Histogram(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current());

    /// Steps that overwrite `counts`. Throws Error if its length is not `bins`, or the buffers overlap.
    [[nodiscard]] Chain operator()(const Buffer<std::uint64_t>& counts, const Buffer<std::uint8_t>& bytes,
                                   Site site = Site::current()) const;

private:
    Tuning tuning_ = Tuning::cpu;
    std::size_t compute_units_;
    std::size_t tile_len_ = 0;
    Kernel kernel_;
};

} // namespace oclpp::kernels
