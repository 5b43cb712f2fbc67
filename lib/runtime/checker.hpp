#pragma once

// All that the lower layers know of checked mode, which lives in lib/checks.

#include <oclpp/runtime/checks.hpp>

#include <memory>

namespace oclpp::detail {

struct ContextState;
struct MemoryState;
struct Plan;
struct PreparedLaunch;

/// A context has one while it is checked or captured. All its commands then go through the graph, and its
/// launches count as work on the host.
class Checker {
public:
    explicit Checker(Checks wanted) : checks(wanted) {}
    Checker(const Checker&) = delete;
    Checker& operator=(const Checker&) = delete;
    virtual ~Checker() = default;

    /// For a buffer whose contents are undefined.
    virtual void poison(MemoryState& buffer, std::size_t element_size) = 0;
    /// Whether `before` has anything to do for a command.
    [[nodiscard]] virtual bool watches(const Plan& plan) const noexcept = 0;
    /// Call it with no lock, when all that the command follows is complete.
    virtual void before(const Plan& plan, std::size_t device_index, Site site) = 0;
    /// Call it like `before`. It runs the launch, and returns when that is over.
    virtual void launch(const PreparedLaunch& launch, std::size_t device_index, Site site) = 0;
    /// Stores `site` in an object's `made_at`.
    virtual void note_made(Site& made_at, Site site) = 0;

    const Checks checks;
};

/// Null if neither `wanted` nor the environment asks for one.
std::unique_ptr<Checker> make_checker(ContextState& context, Checks wanted);

} // namespace oclpp::detail
