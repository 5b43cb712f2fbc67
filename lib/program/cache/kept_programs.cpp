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
    for (Entry& entry : entries_) {
        if (entry.key == key) {
            entry.last_use = ++uses_;
            return entry.parts.assemble(target);
        }
    }
    return {};
}

void KeptPrograms::add(const ProgramState& program) {
    const Unit& unit = program.recipe.units.front();
    if (!unit.is_whole() || program.facts.has_refusal()) {
        return;
    }
    Entry entry{key_in_context(*program.built_for, unit), ProgramParts::of(program)};
    const std::scoped_lock lock(mutex_);
    entry.last_use = ++uses_;
    if (entries_.size() < limit) {
        entries_.push_back(std::move(entry));
    } else {
        *std::ranges::min_element(entries_, {}, &Entry::last_use) = std::move(entry);
    }
}

} // namespace oclpp::detail
