#include "program/cache/kept_programs.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// Two devices of one model share an entry of the cache on disk, but not a built program.
std::string key_in_context(ContextState& target, const Unit& unit) {
    std::string key;
    for (const DeviceFacts& facts : target.devices) {
        key += cat(target.whole().index_of(facts.device), ' ');
    }
    return cat(key, '\0', unit.source->options, '\0', unit.spirv ? *unit.spirv : unit.source->text);
}

} // namespace

Ref<ProgramState> KeptPrograms::find(ContextState& target, const Unit& unit) {
    const std::string key = key_in_context(target, unit);
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) {
        return {};
    }
    entries_.splice(entries_.begin(), entries_, found);
    return found->parts.assemble(target);
}

void KeptPrograms::add(const ProgramState& program) {
    const Unit& unit = program.recipe.units.front();
    if (!unit.is_whole() || program.facts.has_refusal()) {
        return;
    }
    Entry entry{key_in_context(*program.built_for, unit), ProgramParts::of(program)};
    const std::scoped_lock lock(mutex_);
    entries_.push_front(std::move(entry));
    if (entries_.size() > limit) {
        entries_.pop_back();
    }
}

} // namespace oclpp::detail
