#pragma once

#include "tuner/spec.hpp"

#include <oclpp/memory/image.hpp>

#include <stdexcept>

namespace oclpp::detail {

/// Runs variants on the user's memory, each time from the contents that it had at first.
class Workbench {
public:
    explicit Workbench(const TunerSpec& spec);
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;
    /// Gives the memory its contents back.
    ~Workbench();

    /// Runs it once, and gives its time. Throws Error if it can't be launched, or fails.
    double run(const KernelCmd& command);
    /// How the results of the last run differ from those of the first that was asked about; empty if they
    /// agree.
    [[nodiscard]] std::string mismatch();
    void restore();

    /// A refusal that no other variant would escape.
    struct Refusal : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

private:
    /// Memory that a launch writes.
    struct Output {
        Memory memory;
        std::size_t index;
        std::string name;
        ElementType type;
    };

    void find_outputs(const KernelCmd& command);
    [[nodiscard]] Buffer<std::byte> copy_of(const Memory& memory) const;

    const TunerSpec& spec_;
    /// It profiles.
    Queue queue_;
    /// Of the last run.
    std::vector<Output> outputs_;
    std::vector<std::pair<Memory, Buffer<std::byte>>> originals_;
    /// By the index of the argument.
    std::optional<std::vector<std::pair<std::size_t, std::vector<std::byte>>>> reference_;
};

} // namespace oclpp::detail
