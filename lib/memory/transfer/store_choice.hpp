#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>

namespace oclpp::detail {

/// Finds out how long writes should fill the pinned chunks: through the cache, or past it.
///
/// Through it is faster where the device reads the chunks from the last level of the cache. But where it has
/// to fetch them from the cores' own caches, or from another processor's, that more than halves the link's
/// rate. Nothing tells which holds, so the first long writes are cut into trials of both ways.
class StoreChoice {
public:
    /// A shorter write is always fastest past the cache.
    static constexpr std::size_t trial_bytes = std::size_t{64} << 20U;

    [[nodiscard]] bool is_made() const noexcept {
        return trials_ == trials_through_cache + trials_past_cache;
    }

    [[nodiscard]] bool goes_past_cache() const noexcept {
        // A write much longer than a trial gains more from the cache, so the other way has to win clearly.
        return is_made() ? best_[1] * 1.25 < best_[0] : trials_ >= trials_through_cache;
    }

    /// Takes the time of a trial that was made as `goes_past_cache` said.
    void note_trial(std::chrono::duration<double> time) noexcept {
        double& best = best_[goes_past_cache() ? 1 : 0];
        best = best == 0 ? time.count() : std::min(best, time.count());
        ++trials_;
    }

private:
    // These come first and in a row, since the first of them has to bring the chunks into the cache.
    static constexpr unsigned trials_through_cache = 5;
    static constexpr unsigned trials_past_cache = 2;

    unsigned trials_ = 0;
    /// The least seconds through the cache, and past it.
    std::array<double, 2> best_{};
};

} // namespace oclpp::detail
