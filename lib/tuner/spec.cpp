#include "tuner/spec.hpp"

#include "base/builder_settings.hpp"

#include <algorithm>
#include <ostream>

namespace oclpp {
using namespace detail;

std::int64_t Choice::operator[](std::string_view name) const {
    const auto found = std::ranges::find(values, name, &decltype(values)::value_type::first);
    if (found == values.end()) {
        refuse(CL_INVALID_VALUE, "the tuner has no parameter '", name, "'; this choice is ", *this);
    }
    return found->second;
}

std::string to_string(const Choice& choice) {
    std::vector<std::string> parts;
    parts.reserve(choice.values.size());
    for (const auto& [name, value] : choice.values) {
        parts.push_back(cat(name, '=', value));
    }
    return join(parts, " ");
}

std::ostream& operator<<(std::ostream& out, const Choice& choice) {
    return out << to_string(choice);
}

std::string to_string(TunerTrial::Outcome outcome) {
    return std::array{"measured", "build failed", "launch failed", "wrong result"}.at(
        static_cast<std::size_t>(outcome));
}

Choice TunerSpec::choice_at(const Point& point) const {
    Choice choice;
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
        choice.values.emplace_back(parameters[axis].name, parameters[axis].values[point[axis]]);
    }
    return choice;
}

bool TunerSpec::allows(const Choice& choice) const {
    return std::ranges::all_of(constraints, [&](const TunerBuilder::Test& holds) { return holds(choice); });
}

ProgramBuilder TunerSpec::program_for(const Choice& choice) const {
    ProgramBuilder builder = program.value_or(ProgramBuilder());
    for (const Parameter& parameter : parameters) {
        if (parameter.is_macro) {
            // Bare digits can be pasted into a name, such as float4.
            const std::int64_t value = choice[parameter.name];
            builder.define(parameter.name, value < 0 ? cat('(', value, ')') : cat(value));
        }
    }
    return builder.device(queue.device());
}

Kernel TunerSpec::kernel_of(const Program& built) const {
    return Kernel::builder().program(built).name(name).queue(queue).build({});
}

TunerBuilder& TunerBuilder::add(std::string_view parameter, std::vector<std::int64_t> values, bool is_macro) {
    edit(spec_).parameters.push_back({std::string(parameter), std::move(values), is_macro});
    return *this;
}

TunerBuilder& TunerBuilder::queue(const Queue& value) & {
    edit(spec_).queue = value;
    return *this;
}

TunerBuilder& TunerBuilder::program(const ProgramBuilder& value) & {
    edit(spec_).program = value;
    return *this;
}

TunerBuilder& TunerBuilder::name(std::string_view value) & {
    edit(spec_).name = value;
    return *this;
}

TunerBuilder& TunerBuilder::launch(const Launch& value) & {
    edit(spec_).launch = value;
    return *this;
}

TunerBuilder& TunerBuilder::only_if(const Test& value) & {
    edit(spec_).constraints.push_back(value);
    return *this;
}

TunerBuilder& TunerBuilder::check_with(const Test& value) & {
    edit(spec_).check = value;
    return *this;
}

TunerBuilder& TunerBuilder::tolerance(double value) & {
    edit(spec_).tolerance = value;
    return *this;
}

TunerBuilder& TunerBuilder::time_limit_seconds(double value) & {
    edit(spec_).time_limit = value;
    return *this;
}

TunerBuilder& TunerBuilder::max_trials(std::size_t value) & {
    edit(spec_).max_trials = value;
    return *this;
}

TunerBuilder& TunerBuilder::seed(std::uint64_t value) & {
    edit(spec_).seed = value;
    return *this;
}

TunerBuilder& TunerBuilder::key(std::string_view value) & {
    edit(spec_).key = value;
    return *this;
}

TunerBuilder& TunerBuilder::results(const Path& value) & {
    edit(spec_).results = value;
    return *this;
}

TunerBuilder& TunerBuilder::reuse(bool value) & {
    edit(spec_).reuse = value;
    return *this;
}

TunerBuilder& TunerBuilder::on_trial(const Report& value) & {
    edit(spec_).on_trial = value;
    return *this;
}

} // namespace oclpp
