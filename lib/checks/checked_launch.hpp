#pragma once

#include "checks/inspector.hpp"
#include "program/launch/prepared_launch.hpp"

namespace oclpp::detail {

/// How far outside a buffer a write is seen.
inline constexpr std::size_t margin_bytes = 16384;

/// Runs one launch on copies of its buffers, each of which has a margin on both sides. The buffers themselves
/// stay as they were until `keep_results`.
class CheckedLaunch {
public:
    CheckedLaunch(const PreparedLaunch& launch, const QueueCore& queue, Inspector& inspector, Checks checks,
                  Site site);
    CheckedLaunch(const CheckedLaunch&) = delete;
    CheckedLaunch& operator=(const CheckedLaunch&) = delete;
    ~CheckedLaunch();

    /// Runs the kernel, and gives what the checks find.
    std::vector<KernelFault> run();
    void keep_results();

private:
    /// The copy of a stretch of one allocation. Arguments that overlap share one, so that they still do.
    struct Shadow {
        const Tracker* tracker;
        std::size_t begin;
        std::size_t end;
        /// Indices of arguments, by their start.
        std::vector<std::size_t> args;
        bool is_written;
        cl_mem memory = nullptr;
        /// What both margins hold before the launch, and then what each holds after it.
        std::vector<std::uint32_t> margins = {};
    };

    void make_shadows();
    void load_shadows();
    [[nodiscard]] Region copy_of(const Shadow& shadow, std::size_t index) const;
    [[nodiscard]] Region original(std::size_t index) const;
    [[nodiscard]] ElementType element_of(std::size_t index) const;
    /// Calls `visit` with each argument that has a copy: its shadow and its index.
    void for_each_copy(const Callback<void(const Shadow&, std::size_t)>& visit) const;

    void check_inputs_are_written();
    /// Whether the results change with what the unwritten parts of an argument hold.
    bool results_depend_on(const Region& input, std::size_t granule);
    void check_margins();
    void check_constness();
    /// Of the arguments that the kernel reads, or else writes, the first with a NaN or an infinity, and
    /// where.
    std::optional<std::pair<std::size_t, std::size_t>> find_not_finite(bool in_results);
    /// "`before` element 7 of a buffer of length 100`after`"
    void note(Checks check, std::size_t index, std::string_view before, std::ptrdiff_t byte,
              std::string_view after = {});

    const PreparedLaunch& launch_;
    const QueueCore& queue_;
    Inspector& inspector_;
    Checks checks_;
    Site site_;
    std::vector<Shadow> shadows_;
    /// For each argument, the part of a shadow that replaces it, or null.
    std::vector<cl_mem> replacements_;
    std::vector<KernelFault> findings_;
};

} // namespace oclpp::detail
