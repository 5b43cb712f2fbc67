#pragma once

#include "base/check.hpp"
#include "base/immortal.hpp"

#include <mutex>
#include <unordered_map>

namespace oclpp::detail {

/// Finds the state that already stands for a driver handle, so that wrapping one twice shares it.
/// A state that was added must call `remove` in its destructor.
template <class State>
class Registry {
public:
    /// The live state for `raw`, else the one that `make` returns.
    template <class Make>
    static Ref<State> intern(const void* raw, Make make) {
        if (raw == nullptr) {
            refuse(State::invalid_status, "a null handle cannot be wrapped as a ", State::type_name);
        }
        auto& self = immortal<Registry>();
        const std::scoped_lock lock(self.mutex_);
        const auto found = self.states_.find(raw);
        if (found != self.states_.end() && found->second->try_add_ref()) {
            return Ref<State>::adopt(found->second);
        }
        Ref<State> state = make();
        self.states_[raw] = state.get();
        return state;
    }

    static std::vector<Ref<State>> all() {
        auto& self = immortal<Registry>();
        std::vector<Ref<State>> live;
        const std::scoped_lock lock(self.mutex_);
        for (const auto& [raw, state] : self.states_) {
            if (state->try_add_ref()) {
                live.push_back(Ref<State>::adopt(state));
            }
        }
        return live;
    }

    static void remove(const void* raw, const State* state) noexcept {
        auto& self = immortal<Registry>();
        const std::scoped_lock lock(self.mutex_);
        const auto found = self.states_.find(raw);
        if (found != self.states_.end() && found->second == state) {
            self.states_.erase(found);
        }
    }

private:
    // Recursive, since making a sub-buffer's state interns its parent.
    std::recursive_mutex mutex_;
    std::unordered_map<const void*, State*> states_;
};

} // namespace oclpp::detail
