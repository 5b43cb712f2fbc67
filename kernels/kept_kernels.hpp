#pragma once

#include "variant.hpp"

#include <oclpp/flow/stream.hpp>
#include <oclpp/memory/pool.hpp>

#include <mutex>
#include <unordered_map>

namespace oclpp::detail {

/// What the copies of one Algorithms or one ready kernel share: the variants of their kernels, each built
/// when it is first needed, and scratch memory. Threads may share it.
class KeptKernels {
public:
    static constexpr std::size_t board_words = 16384;

    KeptKernels(const Queue& on, kernels::Tuning wanted, Site site);

    /// `describe` gives the VariantSource for a tuning, and `key` must differ wherever that does. The
    /// variant has the object's tuning, unless the device has no room for that.
    template <class Describe>
    const Variant& get(const std::string& key, const Describe& describe, Site site) {
        const Variant* const kept = find(key);
        return kept != nullptr ? *kept : build(key, describe, site);
    }
    /// `board_words` zeros, for one launch that leaves them so. It spares a small call the command that would
    /// clear them.
    Buffer<ulong> clean_board(Site site);
    /// For host functions, since `queue` may be out of order.
    const Stream& stream();

    const Queue queue;
    const Device device;
    const kernels::Tuning asked;
    const kernels::Tuning tuning;
    const std::size_t compute_units;
    const BufferPool scratch;

private:
    const Variant* find(const std::string& key);
    const Variant& build(const std::string& key, const DescribeVariant& describe, Site site);

    std::mutex mutex_;
    std::unordered_map<std::string, Variant> variants_;
    Stream stream_;
    BufferPool boards_;
    Queue clearing_;
};

} // namespace oclpp::detail
