#pragma once

#include <oclpp/program/kernel.hpp>

namespace oclpp {

namespace detail {
struct TunerSpec;
struct TunedState;
} // namespace detail

/// A value for each of a tuner's parameters.
struct OCLPP_API Choice {
    /// Throws Error, listing the parameters, if none has this name.
    [[nodiscard]] std::int64_t operator[](std::string_view name) const;
    friend bool operator==(const Choice&, const Choice&) = default;

    /// In the order in which they were given to the builder.
    std::vector<std::pair<std::string, std::int64_t>> values;
};

/// "UNROLL=2 group=64"
OCLPP_API std::string to_string(const Choice& choice);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Choice& choice);

/// What became of one variant.
struct TunerTrial {
    enum class Outcome : std::uint8_t { measured, build_failed, launch_failed, wrong_result };

    Choice choice;
    Outcome outcome = Outcome::measured;
    /// The kernel's time on the device, and how often it ran. A slow variant runs only once or twice.
    double seconds = 0;
    std::size_t runs = 0;
    /// Why it was not measured.
    std::string error = {};
};

/// "measured", "build failed", "launch failed" or "wrong result".
OCLPP_API std::string to_string(TunerTrial::Outcome outcome);

/// The fastest variant that gave the right results.
class OCLPP_API Tuned {
public:
    /// Its default queue is the tuner's.
    [[nodiscard]] const Kernel& kernel() const;
    [[nodiscard]] const Choice& choice() const;
    /// Its time when it was tuned.
    [[nodiscard]] double seconds() const;
    /// It comes from an earlier run or from a file of results, and nothing was measured.
    [[nodiscard]] bool from_cache() const;
    /// In the order in which they were tried; none if it is `from_cache`.
    [[nodiscard]] const std::vector<TunerTrial>& trials() const;

    /// Adds it to a file for `TunerBuilder::results`, and keeps the file's other results. Throws Error if the
    /// file is of another kind, or can't be written.
    void export_to(const Path& file, Site site = Site::current()) const;

private:
    friend detail::Internals;
    explicit Tuned(detail::Ref<detail::TunedState> state) : state_(std::move(state)) {}

    detail::Ref<detail::TunedState> state_;
};

/// Needs a queue, a program, a name and a launch. The first value of each parameter makes the variant that
/// the others are compared with, so let that be one that you trust.
class [[nodiscard]] OCLPP_API TunerBuilder {
public:
    using Launch = Callback<KernelCmd(const Kernel&, const Choice&)>;
    using Test = Callback<bool(const Choice&)>;
    /// Gets the last trial, and how many there have been and will be at most.
    using Report = Callback<void(const TunerTrial&, std::size_t done, std::size_t planned)>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define OCLPP_SETTER(setter, Type)                                                                           \
    TunerBuilder& setter(Type value)&;                                                                       \
    TunerBuilder setter(Type value)&& { return std::move(this->setter(value)); }
    // NOLINTEND(bugprone-macro-parentheses)

    OCLPP_SETTER(queue, const Queue&)
    OCLPP_SETTER(program, const ProgramBuilder&)
    /// The kernel's.
    OCLPP_SETTER(name, std::string_view)
    /// Gives the command that runs a variant. It must not enqueue it, and may be called several times.
    OCLPP_SETTER(launch, const Launch&)
    /// Leaves out the variants for which it gives false. Several calls add up.
    OCLPP_SETTER(only_if, const Test&)
    /// Replaces the comparison with the first variant. It is called after a variant has run once.
    OCLPP_SETTER(check_with, const Test&)
    /// How far a floating-point result may be from the first variant's: by this, or by this times the first's
    /// if that is more. The default is 1e-5. Other results must be equal.
    OCLPP_SETTER(tolerance, double)
    /// No variant is begun after this time, once one has been measured. By default there is no limit.
    OCLPP_SETTER(time_limit_seconds, double)
    /// The default is a tenth of the variants, but at least 100 and at most 500.
    OCLPP_SETTER(max_trials, std::size_t)
    /// For the search in a space that has more variants than trials.
    OCLPP_SETTER(seed, std::uint64_t)
    /// Whatever else the winner depends on, such as the size of the data.
    OCLPP_SETTER(key, std::string_view)
    /// A file of `Tuned::export_to`. A result there for this device counts with any version of its driver.
    OCLPP_SETTER(results, const Path&)
    /// With false, it measures even if a winner is known. The new one is still remembered.
    OCLPP_SETTER(reuse, bool)
    OCLPP_SETTER(on_trial, const Report&)
#undef OCLPP_SETTER

    /// A parameter that becomes a macro of the source.
    template <class Values = std::initializer_list<std::int64_t>>
    TunerBuilder& define(std::string_view macro, const Values& values) & {
        return add(macro, {values.begin(), values.end()}, true);
    }
    template <class Values = std::initializer_list<std::int64_t>>
    TunerBuilder define(std::string_view macro, const Values& values) && {
        return std::move(define(macro, values));
    }
    /// One that only the launch sees.
    template <class Values = std::initializer_list<std::int64_t>>
    TunerBuilder& vary(std::string_view parameter, const Values& values) & {
        return add(parameter, {values.begin(), values.end()}, false);
    }
    template <class Values = std::initializer_list<std::int64_t>>
    TunerBuilder vary(std::string_view parameter, const Values& values) && {
        return std::move(vary(parameter, values));
    }

    /// Blocks until the winner is known. The memory that the launches write is as it was afterwards, also
    /// after an exception. Throws Error, with the first failure, if no variant works, and Unsupported if one
    /// writes shared virtual memory.
    [[nodiscard]] Tuned tune(Site site = Site::current()) const;
    /// The winner that `tune` would give without measuring, if there is one. It builds nothing, and needs no
    /// launch.
    [[nodiscard]] std::optional<Choice> remembered(Site site = Site::current()) const;

private:
    TunerBuilder& add(std::string_view parameter, std::vector<std::int64_t> values, bool is_macro);

    detail::Boxed<detail::TunerSpec> spec_;
};

/// Finds the macros and launch parameters with which a kernel is fastest on a device.
struct Tuner {
    static TunerBuilder builder() { return {}; }
};

} // namespace oclpp
