#include "tuner/results.hpp"

#include "base/archive.hpp"
#include "base/files.hpp"
#include "program/cache/cache_store.hpp"
#include "program/source/source.hpp"

#include <algorithm>
#include <bit>

namespace oclpp::detail {
namespace {

constexpr ArchiveKind results_kind{"OCLPPTUN", 1, "a file of tuning results"};
constexpr std::size_t most_result_bytes = std::size_t{64} << 20U;

std::vector<TunerResult> results_in(const Path& file) {
    const std::string bytes = read_file(native(file), most_result_bytes);
    try {
        return decode_results(bytes);
    } catch (Error& error) {
        error.prefix(cat('\'', file.string(), "': "));
        throw;
    }
}

bool is_same_problem(const TunerResult& a, const TunerResult& b) {
    return a.device == b.device && a.kernel == b.kernel && a.problem == b.problem;
}

std::string result_key(const TunerResult& result) {
    return cat("tuned\n", result.device, '\n', result.driver, '\n', result.kernel, '\n', result.problem);
}

bool uses_cache(const TunerSpec& spec) {
    return cache_enabled() && checked_spec(spec.program.value_or(ProgramBuilder())).cache;
}

} // namespace

std::string encode_results(const std::vector<TunerResult>& results) {
    ArchiveWriter out;
    out.number(results.size());
    for (const TunerResult& result : results) {
        out.text(result.device);
        out.text(result.driver);
        out.text(result.kernel);
        out.number(result.problem);
        out.number(std::bit_cast<std::uint64_t>(result.seconds));
        out.number(result.choice.values.size());
        for (const auto& [name, value] : result.choice.values) {
            out.text(name);
            out.number(static_cast<std::uint64_t>(value));
        }
    }
    return out.sealed(results_kind);
}

std::vector<TunerResult> decode_results(std::string_view bytes) {
    ArchiveReader in(bytes, results_kind);
    std::vector<TunerResult> results;
    for (std::size_t left = in.count(); left != 0; --left) {
        TunerResult& result = results.emplace_back();
        result.device = in.text();
        result.driver = in.text();
        result.kernel = in.text();
        result.problem = in.number();
        result.seconds = std::bit_cast<double>(in.number());
        result.choice.values.resize(in.count());
        for (auto& [name, value] : result.choice.values) {
            name = in.text();
            value = static_cast<std::int64_t>(in.number());
        }
    }
    return results;
}

TunerResult empty_result(const TunerSpec& spec) {
    ProgramSpec program = checked_spec(spec.program.value_or(ProgramBuilder()));
    program.portable = true;
    ArchiveWriter problem;
    if (program.il) {
        problem.text(program.il->text ? *program.il->text
                                      : read_file(native(program.il->name), most_result_bytes));
        for (const SpecConstant& constant : program.constants) {
            problem.text(cat(constant.id, '=', constant.bits));
        }
    }
    problem.text(program.binary.value_or(""));
    const Source source = expand_source(program);
    problem.text(source.text);
    problem.text(source.options);
    for (const TunerSpec::Parameter& parameter : spec.parameters) {
        problem.text(
            cat(parameter.is_macro ? "define " : "vary ", parameter.name, ' ', parameter.values.size()));
        for (const std::int64_t value : parameter.values) {
            problem.number(static_cast<std::uint64_t>(value));
        }
    }
    problem.text(spec.key);
    const Device device = spec.queue.device();
    // Exported files hold this checksum, so what goes into it keeps a version of its own.
    return {device.name(), device.driver_version(), spec.name, checksum(problem.sealed({"PROBLEM ", 1, ""}))};
}

std::optional<TunerResult> recall(const TunerSpec& spec, const TunerResult& wanted) {
    std::vector<TunerResult> known = spec.results ? results_in(*spec.results) : std::vector<TunerResult>();
    if (const auto entry = uses_cache(spec) ? read_cache_entry(result_key(wanted)) : std::nullopt) {
        try {
            const std::vector<TunerResult> own = decode_results(*entry);
            known.insert(known.begin(), own.begin(), own.end());
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is measured again
        }
    }
    std::erase_if(known, [&](const TunerResult& result) {
        return !is_same_problem(result, wanted) || !spec.allows(result.choice);
    });
    if (known.empty()) {
        return std::nullopt;
    }
    const auto exact = std::ranges::find(known, wanted.driver, &TunerResult::driver);
    return exact != known.end() ? *exact : known.back();
}

void remember(const TunerSpec& spec, const TunerResult& result) {
    if (uses_cache(spec)) {
        write_cache_entry(result_key(result), encode_results({result}));
    }
}

void add_to_file(const Path& file, const TunerResult& result) {
    std::error_code missing;
    const bool has_some = std::filesystem::file_size(native(file), missing) != 0 && !missing;
    std::vector<TunerResult> all = has_some ? results_in(file) : std::vector<TunerResult>();
    std::erase_if(all, [&](const TunerResult& old) {
        return is_same_problem(old, result) && old.driver == result.driver;
    });
    all.push_back(result);
    replace_file(native(file), encode_results(all));
}

} // namespace oclpp::detail
