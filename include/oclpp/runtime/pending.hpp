#pragma once

#include <oclpp/runtime/event.hpp>

namespace oclpp::detail {

struct Node;

/// The untyped half of a Future: the sole claim on an outcome that may not be known yet.
class OCLPP_API Pending {
public:
    Pending() noexcept;
    /// The node's `listeners.claim` must be set already. If the node uses memory of the caller's, the
    /// destructor waits.
    explicit Pending(Ref<Node> node) noexcept;
    Pending(Pending&& other) noexcept;
    Pending& operator=(Pending&& other) noexcept;
    ~Pending();

    /// Settles when all of `parts` have, with the first failure among them. It takes over their claims.
    static Pending all(std::vector<Pending> parts);

    [[nodiscard]] bool valid() const noexcept { return static_cast<bool>(node_); }
    [[nodiscard]] bool ready(Site site) const;
    void wait(WaitMode mode, Site site) const;
    [[nodiscard]] bool wait_for(Timeout limit, Site site) const;
    [[nodiscard]] Event event(Site site) const;
    /// Throws Error if there is no outcome to continue from, or `is_empty` says that there is nothing to
    /// call.
    void check_continuation(bool is_empty, Site site) const;
    /// Runs `task` on one of the library's threads once settled. It may run before this returns.
    void when_settled(Callback<void()> task) const;

private:
    friend class Promise;
    [[nodiscard]] const Ref<Node>& node(Site site) const;
    void abandon() noexcept;

    Ref<Node> node_;
    int exceptions_at_start_ = 0;
};

/// The producing end of an outcome that is decided on the host. Dropped unsettled, it fails.
class OCLPP_API Promise {
public:
    Promise();
    Promise(Promise&& other) noexcept = default;
    Promise& operator=(Promise&&) = delete;
    ~Promise();

    /// Call once.
    [[nodiscard]] Pending pending() const;
    /// Says that the outcome waits for `source`, and so borrows what that borrows. With `more_to_come`,
    /// another source may be added later.
    void follow(const Pending& source, bool more_to_come = false) const;
    /// Says that a coroutine now waits for `source`. It borrows what that borrows only meanwhile.
    void await(const Pending& source) const;
    /// With a null `error`, it succeeds.
    void settle(const std::exception_ptr& error = nullptr);

private:
    Ref<Node> node_;
};

} // namespace oclpp::detail
