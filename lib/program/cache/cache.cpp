#include "program/cache/cache.hpp"

#include "base/immortal.hpp"
#include "driver/quirks.hpp"
#include "program/cache/cache_store.hpp"
#include "program/cache/saved_format.hpp"
#include "program/cache/saved_program.hpp"
#include "program/compile.hpp"
#include "runtime/shutdown.hpp"

#include <map>

namespace oclpp::detail {
namespace {

std::string cache_key(const ContextState& context, const Unit& unit) {
    std::string key =
        cat("oclpp ", version(), ", with details of parameters\noptions ", unit.source->options, '\n');
    for (const DeviceFacts& facts : context.devices) {
        key += cat(device_identity(facts.device), ", ", facts.device.version(), ", ",
                   facts.device.platform().version(), '\n');
    }
    for (const char* variable : quirks::build_variables) {
        key += cat(variable, '=', environment(variable), '\n');
    }
    return key + (unit.spirv ? *unit.spirv : unit.source->text);
}

/// Stands for the device in an entry that has no binary. Its bytes are what was appended to the source.
constexpr std::string_view from_source = "the source";

/// Some drivers compile every kernel when the binary is fetched. That pays only for a small program, or if
/// the driver has no cache of its own and about half of the kernels have been used.
bool is_binary_worth_it(const ProgramState& program) {
    const Quirks& quirks = program.built_for->quirks();
    const std::size_t kernels = program.facts.kernels.size();
    const Unit& unit = program.recipe.units.front();
    const bool is_small = kernels == 1 && !unit.spirv && unit.source->text.size() <= 2048;
    return !quirks.binary_compiles_all_kernels || is_small ||
           (quirks.binary_is_best_after_launches && kernels <= 2 * (program.kernels_made + 1));
}

void store(const ProgramState& program, const std::string& key) noexcept {
    try {
        if (is_binary_worth_it(program)) {
            write_cache_entry(key, save_program(program, key));
        } else if (!program.from_cache) {
            write_cache_entry(
                key,
                write_saved({key, program.facts, {{std::string(from_source), program.recipe.appended}}}));
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the program is good without an entry
    }
}

/// Gives the program, and whether the entry had its binary. Without one, the driver gets the very text that
/// it has had before. Throws Error if the entry is of no use.
std::pair<Ref<ProgramState>, bool> load_entry(ContextState& context, const Unit& unit, std::string_view bytes,
                                              const std::string& key) {
    SavedProgram saved = read_saved(bytes);
    if (saved.key != key) {
        refuse(CL_INVALID_BINARY, "the cache entry is another program's");
    }
    Recipe recipe{{unit}};
    if (saved.binaries.empty() || saved.binaries.front().device != from_source) {
        const Ref<ProgramState> program = load_program(context, std::move(saved));
        program->recipe = std::move(recipe);
        return {program, true};
    }
    recipe.appended = saved.binaries.front().bytes;
    Attempt attempt = recipe.make(
        context, {.after = recipe.appended,
                  .options = saved.facts.options.ends_with(arg_info_option) ? arg_info_option : ""});
    check(attempt.status, "clBuildProgram");
    return {make_program(std::move(attempt.program), context, std::move(saved.facts), std::move(recipe)),
            false};
}

/// Programs that are stored as late as can be, with their keys. One that is being destroyed waits for the
/// lock.
struct DeferredEntries {
    std::mutex mutex;
    std::map<const ProgramState*, std::string> keys;
};

template <class Wanted>
void store_deferred(Wanted wanted) noexcept {
    auto& deferred = immortal<DeferredEntries>();
    const std::scoped_lock lock(deferred.mutex);
    std::erase_if(deferred.keys, [&](const auto& entry) {
        const bool due = wanted(entry.first, entry.second);
        if (due) {
            store(*entry.first, entry.second);
        }
        return due;
    });
}

/// Fetching a binary runs the driver's compiler, so this must come before any static object is destroyed.
void store_all_deferred() noexcept {
    store_deferred([](const ProgramState*, const std::string&) { return true; });
}

} // namespace

void store_if_deferred(const ProgramState& program) noexcept {
    store_deferred([&](const ProgramState* candidate, const std::string&) { return candidate == &program; });
}

Ref<ProgramState> build_through_cache(ContextState& context, const Unit& unit) {
    if (!unit.is_whole() || !cache_enabled() || context.quirks().binaries_lack_source_lines) {
        return build(context, {{unit}});
    }
    const std::string key = cache_key(context, unit);
    store_deferred([&](const ProgramState*, const std::string& its_key) { return its_key == key; });
    Ref<ProgramState> program;
    if (const std::optional<std::string> entry = read_cache_entry(key)) {
        try {
            const auto [loaded, had_binary] = load_entry(context, unit, *entry, key);
            program = loaded;
            program->from_cache = true;
            if (had_binary) {
                return program;
            }
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is rebuilt and replaced below
        }
    }
    if (!program) {
        program = build(context, {{unit}});
    }
    // A program with no kernels has nothing to load, and some drivers have no binary for one.
    if (program->facts.kernels.empty() || program->facts.has_refusal()) {
        return program;
    }
    if (context.quirks().binary_is_best_after_launches) {
        auto& deferred = immortal<DeferredEntries>();
        const std::scoped_lock lock(deferred.mutex);
        deferred.keys[program.get()] = key;
        at_shutdown(ShutdownStep::store_programs, store_all_deferred);
    } else {
        store(*program, key);
    }
    return program;
}

} // namespace oclpp::detail
