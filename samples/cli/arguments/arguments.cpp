#include "arguments/arguments.hpp"

#include "arguments/describe.hpp"
#include "arguments/numbers.hpp"
#include "arguments/plain_argument.hpp"

#include <oclpp/program/image_args.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

// The types are known only at run time, so values and buffers go as unchecked bytes, made to the signature's
// measure.

namespace oclpp::cli {
namespace {

constexpr std::string_view like = "like:";

ImageKind kind_of(const Param& param) {
    for (const ImageKind kind : {ImageKind::image1d, ImageKind::image1d_buffer, ImageKind::image1d_array,
                                 ImageKind::image2d, ImageKind::image2d_array, ImageKind::image3d}) {
        if (param.type_name == to_string(kind) + "_t") {
            return kind;
        }
    }
    throw UsageError(
        fmt::format("--arg {}: a {} cannot be given on the command line", param.name, param.type_name));
}

bool is_array(const Param& param) {
    return param.kind == ParamKind::global || param.kind == ParamKind::constant ||
           param.kind == ParamKind::image;
}

/// What a pointer's data is read as: integers for enumerations, and the elements of arrays.
ElementType data_type_of(const Param& param) {
    if (param.is_enum) {
        return integer_of_size(param.type.size, true);
    }
    return param.array_element.size != 0 ? param.array_element : param.type;
}

/// Whether two parameters see the same numbers in one argument, as `float*` and `float4*` do.
bool can_share(const Param& a, const Param& b) {
    if (a.kind == ParamKind::image || b.kind == ParamKind::image) {
        return a.kind == b.kind;
    }
    const ElementType first = data_type_of(a);
    const ElementType second = data_type_of(b);
    const bool are_packed = first.scalar != Scalar::other && first.width != 3 && second.width != 3;
    return first == second || first.size == 0 || second.size == 0 ||
           (are_packed && first.scalar == second.scalar);
}

class ArgumentReader {
public:
    ArgumentReader(const std::vector<Kernel>& kernels, const Options& options, DeviceArrays known)
        : kernels_(kernels), options_(options), params_(distinct_params()),
          values_(by_name(options.args, "--arg")), formats_(by_name(options.formats, "--format")),
          arrays_(std::move(known)) {}

    DeviceArrays read() {
        std::vector<std::string> names;
        for (const Param& param : params_) {
            if (!values_.contains(param.name)) {
                refuse(fmt::format("--arg is missing for '{}'", param.name));
            }
            if (formats_.contains(param.name) && param.kind != ParamKind::image) {
                refuse(fmt::format("--format: '{}' is no image", param.name));
            }
            names.push_back(param.name);
        }
        for (const Kernel& kernel : kernels_) {
            for (const Param& param : kernel.params()) {
                if (!is_array(param)) {
                    bind_plain(kernel, param, values_[param.name], options_);
                }
            }
        }
        check_hints(options_, names);
        // Those that are like another come after the others.
        for (const bool second_round : {false, true}) {
            for (unsigned i = 0; i < params_.size(); ++i) {
                const std::string& value = values_[params_[i].name];
                if (is_array(params_[i]) && !arrays_.contains(params_[i].name) &&
                    value.starts_with(like) == second_round) {
                    arrays_.emplace(params_[i].name, describe(params_[i], value, i + 1));
                }
            }
        }
        return std::move(arrays_);
    }

private:
    [[noreturn]] void refuse(std::string_view problem) const {
        throw UsageError(fmt::format("{}; {}", problem, signatures_of(kernels_)));
    }

    /// For each name, the first parameter that tells its type.
    [[nodiscard]] std::vector<Param> distinct_params() const {
        std::vector<Param> params;
        for (const Kernel& kernel : kernels_) {
            for (const Param& param : kernel.params()) {
                const auto first = std::ranges::find(params, param.name, &Param::name);
                if (first == params.end()) {
                    params.push_back(param);
                } else if (is_array(*first) != is_array(param) ||
                           (is_array(param) && !can_share(*first, param))) {
                    refuse(fmt::format("'{}' cannot be both a {} and a {}", param.name,
                                       first->declared_type(), param.declared_type()));
                } else if (first->type.size == 0) {
                    *first = param;
                }
            }
        }
        return params;
    }

    [[nodiscard]] std::map<std::string, std::string> by_name(const std::vector<std::string>& assignments,
                                                             std::string_view option) const {
        std::map<std::string, std::string> values;
        for (const std::string& assignment : assignments) {
            if (assignment.find('=') == std::string::npos) {
                refuse(fmt::format("{} takes NAME=VALUE, not '{}'", option, assignment));
            }
            const auto [name, value] = split_assignment(assignment, option);
            if (std::ranges::find(params_, name, &Param::name) == params_.end()) {
                refuse(fmt::format("there is no argument '{}'", name));
            }
            if (!values.emplace(name, value).second) {
                refuse(fmt::format("there are two values for '{}'", name));
            }
        }
        return values;
    }

    [[nodiscard]] DeviceArray describe(const Param& param, const std::string& value, unsigned seed) const {
        const DeviceArray* model = nullptr;
        if (value.starts_with(like)) {
            const auto found = arrays_.find(value.substr(like.size()));
            if (found == arrays_.end()) {
                refuse(fmt::format("--arg {}: '{}' names no buffer or image with a size of its own",
                                   param.name, value));
            }
            model = &found->second;
        }
        std::optional<Source> source =
            model != nullptr ? Source() : Source::parse(param.name, value, options_, seed);
        if (!source) {
            refuse(fmt::format("--arg {}: {} takes {}; not '{}'", param.name, param.declared_type(),
                               known_sources(), value));
        }
        if (model != nullptr) {
            source->shape = model->element_shape();
        } else if (param.array_element.size != 0) {
            source->shape.push_back(param.type.size / param.array_element.size);
        }
        DeviceArray array = param.kind == ParamKind::image
                                ? describe_as_image(param, *source, model)
                                : describe_buffer(param.name, data_type_of(param), *source);
        array.white = model != nullptr ? model->white : array.white;
        return array;
    }

    /// What the kernels' `read_image` and `write_image` calls see in an image.
    [[nodiscard]] std::set<Sampled> image_uses(const std::string& name) const {
        std::set<Sampled> uses;
        for (const Kernel& kernel : kernels_) {
            if (std::ranges::count(kernel.params(), name, &Param::name) == 0) {
                continue;
            }
            for (const std::string& function : kernel.image_functions(name, {})) {
                const Sampled integers = function.ends_with("ui") ? Sampled::uints : Sampled::ints;
                uses.insert(function.ends_with('i') ? integers : Sampled::floats);
            }
        }
        return uses;
    }

    [[nodiscard]] DeviceArray describe_as_image(const Param& param, const Source& source,
                                                const DeviceArray* model) const {
        const std::set<Sampled> uses = image_uses(param.name);
        const auto suits = [&](const ImageFormat& format) {
            return uses.empty() || uses.contains(sampled_of(format));
        };
        std::optional<ImageFormat> format;
        if (const auto given = formats_.find(param.name); given != formats_.end()) {
            format = parse_format(given->second);
            if (!suits(*format)) {
                throw UsageError(
                    fmt::format("--format {}: {} does not suit the kernel's read_image or write_image",
                                param.name, to_string(*format)));
            }
        } else if (uses.size() > 1) {
            throw UsageError(fmt::format("the source has read_image or write_image calls of several kinds; "
                                         "say which is for '{0}', as in --format {0}=Rgba8Uint",
                                         param.name));
        } else if (model != nullptr && model->layout && suits(model->layout->format)) {
            format = model->layout->format;
        }
        const Sampled use = uses.size() == 1 ? *uses.begin() : Sampled::floats;
        return describe_image(param.name, kind_of(param), source, use, format);
    }

    const std::vector<Kernel>& kernels_;
    const Options& options_;
    std::vector<Param> params_;
    std::map<std::string, std::string> values_;
    std::map<std::string, std::string> formats_;
    DeviceArrays arrays_;
};

} // namespace

DeviceArrays read_arguments(const std::vector<Kernel>& kernels, const Options& options, DeviceArrays known) {
    return ArgumentReader(kernels, options, std::move(known)).read();
}

void bind_arrays(const std::vector<Kernel>& kernels, DeviceArrays& arrays) {
    for (auto& [name, array] : arrays) {
        if (!array.buffer && !array.image) {
            array.allocate(kernels.front().default_queue());
        }
    }
    for (const Kernel& kernel : kernels) {
        for (const Param& param : kernel.params()) {
            if (param.kind == ParamKind::image) {
                kernel.set_arg(param.name, arrays.at(param.name).image, {});
            } else if (is_array(param)) {
                kernel.set_arg(param.name, unchecked(arrays.at(param.name).buffer), {});
            }
        }
    }
}

std::string signatures_of(const std::vector<Kernel>& kernels) {
    std::vector<std::string> signatures(kernels.size());
    std::ranges::transform(kernels, signatures.begin(), &Kernel::signature);
    return fmt::format("the {} {}", kernels.size() == 1 ? "kernel is" : "kernels are",
                       fmt::join(signatures, ", "));
}

} // namespace oclpp::cli
