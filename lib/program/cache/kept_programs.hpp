#pragma once

#include "program/program_state.hpp"

#include <list>

namespace oclpp::detail {

/// The programs that a context keeps for `ProgramBuilder::keep_in_context`.
class KeptPrograms {
public:
    static constexpr std::size_t limit = 64;

    explicit KeptPrograms(ContextState& /*whole*/) {}

    /// Null unless `unit` was built for the devices of `target`, which is the context or a part of it.
    Ref<ProgramState> find(ContextState& target, const Unit& unit);
    /// Takes a program of one unit. Past the limit, the one that has been unused for longest goes.
    void add(const ProgramState& program);

private:
    struct Entry {
        std::string key;
        ProgramParts parts;
    };

    std::mutex mutex_;
    /// The one that was used last comes first.
    std::list<Entry> entries_;
};

} // namespace oclpp::detail
