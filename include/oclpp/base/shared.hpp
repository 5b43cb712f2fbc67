#pragma once

#include <oclpp/base/config.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace oclpp::detail {

/// Base of the state that the copies of a handle share. It starts with one reference.
class OCLPP_API Shared {
public:
    Shared() = default;
    Shared(const Shared&) = delete;
    Shared& operator=(const Shared&) = delete;
    virtual ~Shared() = default;

    void add_ref() const noexcept { refs_.fetch_add(1, std::memory_order_relaxed); }
    OCLPP_INLINE void drop_ref() const noexcept {
        if (refs_.fetch_sub(1, std::memory_order_acq_rel) == 1) [[unlikely]] {
            destroy();
        }
    }
    [[nodiscard]] bool is_unique() const noexcept { return refs_.load(std::memory_order_acquire) == 1; }
    /// Adds a reference unless destruction has begun.
    [[nodiscard]] bool try_add_ref() const noexcept;

private:
    void destroy() const noexcept;

    mutable std::atomic<std::size_t> refs_{1};
};

/// The state of an object that can be a kernel's argument.
struct OCLPP_API Numbered : Shared {
    Numbered() noexcept;
    /// Never zero, and never used again, unlike an address.
    std::uint64_t serial;
};

/// A counted pointer to a Shared. One word wide, and `State` may be incomplete until it is dereferenced.
template <class State>
class Ref {
public:
    Ref() = default;
    /// Adds a reference to `state`.
    explicit Ref(State* state) noexcept : shared_(state) { add_ref(); }
    OCLPP_INLINE Ref(const Ref& other) noexcept : shared_(other.shared_) { add_ref(); }
    OCLPP_INLINE Ref(Ref&& other) noexcept : shared_(std::exchange(other.shared_, nullptr)) {}
    template <class Derived>
        requires std::is_base_of_v<State, Derived>
    OCLPP_INLINE Ref(const Ref<Derived>& other) noexcept : shared_(other.get()) {
        add_ref();
    }
    OCLPP_INLINE Ref& operator=(Ref other) noexcept {
        std::swap(shared_, other.shared_);
        return *this;
    }
    OCLPP_INLINE ~Ref() {
        if (shared_ != nullptr) {
            shared_->drop_ref();
        }
    }

    /// Takes over a reference that the caller holds.
    static Ref adopt(State* state) noexcept {
        Ref ref;
        ref.shared_ = state;
        return ref;
    }

    OCLPP_INLINE void reset() noexcept {
        if (const Shared* old = std::exchange(shared_, nullptr)) {
            old->drop_ref();
        }
    }

    [[nodiscard]] State* get() const noexcept { return static_cast<State*>(shared_); }
    State* operator->() const noexcept { return get(); }
    State& operator*() const noexcept { return *get(); }
    explicit operator bool() const noexcept { return shared_ != nullptr; }
    friend bool operator==(const Ref&, const Ref&) = default;

private:
    OCLPP_INLINE void add_ref() const noexcept {
        if (shared_ != nullptr) {
            shared_->add_ref();
        }
    }

    Shared* shared_ = nullptr;
};

template <class State, class... Args>
Ref<State> make_ref(Args&&... args) {
    return Ref<State>::adopt(new State(std::forward<Args>(args)...));
}

/// Any value, as a Shared. The public headers use this in place of `std::shared_ptr`, since <memory> and its
/// instantiations would add a quarter to the time that a user's file takes to compile.
template <class T>
struct Box final : Shared {
    template <class... Args>
    explicit Box(Args&&... args) : value(std::forward<Args>(args)...) {}
    T value;
};

template <class T>
using Boxed = Ref<Box<T>>;

/// The library's way to the state behind a public object, and back.
struct Internals {
    template <class Object>
    static auto& state(Object& object) noexcept {
        return object.state_;
    }
    template <class Object>
    static auto& value(Object& object) noexcept {
        return object.value_;
    }
    template <class Object, class... Parts>
    static Object make(Parts&&... parts) {
        return Object(std::forward<Parts>(parts)...);
    }
};

} // namespace oclpp::detail
