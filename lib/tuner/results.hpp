#pragma once

// Winners, as the program cache and exported files hold them.

#include "tuner/spec.hpp"

namespace oclpp::detail {

struct TunerResult {
    std::string device;
    std::string driver;
    std::string kernel;
    /// The checksum of the source, its options, the parameters with their values, and the user's key.
    std::uint64_t problem = 0;
    Choice choice = {};
    double seconds = 0;
};

/// The stored form. The second throws Error, naming the cause, if the bytes are not whole.
std::string encode_results(const std::vector<TunerResult>& results);
std::vector<TunerResult> decode_results(std::string_view bytes);

/// What a result for `spec` is known by. Throws Error if a source can't be read.
TunerResult empty_result(const TunerSpec& spec);

/// One that fits `wanted` and the constraints: from the cache, or else from the user's file. Throws Error if
/// that is missing or damaged.
std::optional<TunerResult> recall(const TunerSpec& spec, const TunerResult& wanted);
void remember(const TunerSpec& spec, const TunerResult& result);
void add_to_file(const Path& file, const TunerResult& result);

} // namespace oclpp::detail
