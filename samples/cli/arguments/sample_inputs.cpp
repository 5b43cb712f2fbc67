#include "arguments/sample_inputs.hpp"

#include "arguments/describe.hpp"
#include "arguments/sample_words.hpp"
#include "data/from_chars.hpp"
#include "data/scalars.hpp"
#include "results/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace oclpp::cli {
namespace {

bool takes(const measure::Input& input, Scalar scalar) {
    return std::ranges::count(input.scalars, scalar) != 0;
}

std::optional<Scalar> asked_type(const measure::Input& input, const Options& options) {
    const std::optional<std::string> asked = value_for(options.types, std::string(input.name));
    if (!asked) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    for (const Scalar scalar : input.scalars) {
        if (names.emplace_back(data::name_of(scalar)) == *asked) {
            return scalar;
        }
    }
    throw UsageError(
        fmt::format("--type: {} takes {}; not '{}'", input.name, fmt::join(names, ", "), *asked));
}

/// The type of 32 bits that holds all of `doubles`, for a sample that takes no doubles. A float would round
/// large integers, so it is the last choice.
Scalar type_that_holds(data::Array& doubles) {
    const auto numbers = std::make_shared<std::vector<double>>(doubles.count());
    doubles.read(std::as_writable_bytes(std::span(*numbers)));
    doubles.read = data::reader_owning(numbers);
    const auto whole_within = [&](double least, double end) {
        return std::ranges::all_of(*numbers, [&](double number) {
            return number >= least && number < end && number == std::trunc(number);
        });
    };
    if (whole_within(-0x1p31, 0x1p31)) {
        return Scalar::i32;
    }
    return whole_within(0, 0x1p32) ? Scalar::u32 : Scalar::f32;
}

/// Whether a float loses something of `number`. One that was text need only print the same.
template <class T>
bool float_changes(T number, bool was_text) {
    const auto single = static_cast<float>(number);
    if (static_cast<long double>(single) == static_cast<long double>(number) || std::isnan(single)) {
        return false;
    }
    double printed = 0;
    data::from_chars(fmt::format("{}", single), printed);
    return !was_text || printed != static_cast<double>(number);
}

/// Has `numbers` tell of the first that a float changes, as they are read: with a DataError if they must stay
/// exact, else with a note.
void watch_rounding(data::Array& numbers, bool was_text, bool must_be_exact) {
    numbers.read = [read = std::move(numbers.read), scalar = numbers.scalar, name = numbers.name, was_text,
                    must_be_exact, is_told = false](std::span<std::byte> out) mutable {
        read(out);
        data::with_scalar(scalar, [&]<class T>(T) {
            for (std::size_t i = 0; i < out.size() / sizeof(T) && !is_told; ++i) {
                const auto number = static_cast<data::Plain<T>>(data::load<T>(out.data(), i));
                is_told = float_changes(number, was_text);
                if (is_told && must_be_exact) {
                    throw data::DataError(
                        fmt::format("{} needs more precision than the sample's float, which would change {}; "
                                    "to allow that, give --type float",
                                    name, +number));
                }
                if (is_told) {
                    note(fmt::format("{} is rounded to float, which changes numbers such as {}", name,
                                     +number));
                }
            }
        });
    };
}

/// The input's type that is nearest to `own`, the type that the numbers come with.
Scalar nearest_type(const measure::Input& input, Scalar own) {
    if (takes(input, own)) {
        return own;
    }
    const Scalar integer = data::is_signed(own) ? Scalar::i32 : Scalar::u32;
    return !data::is_float(own) && takes(input, integer) ? integer : input.scalars.front();
}

DeviceArray describe_input(const measure::Sample& sample, const measure::Input& input, const Source& source,
                           std::optional<Scalar> type, const Device& device) {
    const bool is_matrix = sample.takes_matrices;
    if (is_matrix && source.is(data::Format::bin)) {
        throw UsageError(fmt::format("--in: {} needs a shape, which a .bin file does not have", sample.name));
    }
    const bool has_doubles = takes(input, Scalar::f64) && device.supports_double();
    const bool is_untyped_text = !type && source.is_table();
    // A sample that has integers but no doubles only moves its numbers.
    const bool only_moves = !takes(input, Scalar::f64) && takes(input, Scalar::i32);
    data::Array numbers = source.open(
        is_untyped_text && takes(input, Scalar::f32) ? Scalar::f64 : type.value_or(input.scalars.front()),
        is_matrix ? 0 : 1);
    if (is_matrix && source.is_table()) {
        numbers.shape.resize(2, 1);
    }
    if (!type) {
        type = is_untyped_text && only_moves ? type_that_holds(numbers) : nearest_type(input, numbers.scalar);
        type = is_untyped_text && type == Scalar::f64 && !has_doubles ? Scalar::f32 : *type;
        if (type == Scalar::f32 && numbers.scalar != Scalar::f32 && numbers.white == 0) {
            watch_rounding(numbers, is_untyped_text, only_moves);
        }
    }
    return describe_buffer(std::string(input.name), data::type_of(*type), std::move(numbers));
}

} // namespace

DeviceArrays read_inputs(const measure::Sample& sample, const Options& options, const Device& device) {
    const std::vector<std::string> names = input_names(sample);
    check_hints(options, names);
    if (options.ins.empty() &&
        any_given(options.types, options.separators, options.decimals, options.lines)) {
        throw UsageError("--type, --separator, --decimal and --lines are for what --in gives");
    }
    DeviceArrays arrays;
    for (const auto& [name, value] : assigned(options.ins, names, "--in")) {
        if (arrays.contains(name)) {
            throw UsageError(fmt::format("--in: there are two values for '{}'", name));
        }
        const auto index = static_cast<unsigned>(std::ranges::find(names, name) - names.begin());
        const std::optional<Source> source = Source::parse(name, value, options, index + 1);
        if (!source) {
            throw UsageError(fmt::format("--in takes {}; not '{}'", known_sources(), value));
        }
        const measure::Input& input = sample.inputs[index];
        arrays.emplace(name, describe_input(sample, input, *source, asked_type(input, options), device));
    }
    return arrays;
}

} // namespace oclpp::cli
