#include "arguments/arguments.hpp"

#include "arguments/describe.hpp"
#include "arguments/numbers.hpp"
#include "arguments/sampler_argument.hpp"

#include <oclpp/program/image_args.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

// The types are known only at run time, so values and buffers go as unchecked bytes, made to the signature's
// measure.

namespace oclpp::cli {
namespace {

constexpr std::string_view like = "like:";

template <std::size_t Size = 128>
void bind_bytes(const Kernel& kernel, const std::string& name, std::span<const std::byte> bytes) {
    if (bytes.size() == Size) {
        std::array<std::byte, Size> value{};
        std::ranges::copy(bytes, value.begin());
        kernel.set_arg(name, unchecked(value), {});
    } else if constexpr (Size > 1) {
        bind_bytes<Size / 2>(kernel, name, bytes);
    }
}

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

/// What the kernel's `read_image` and `write_image` calls see in an image.
std::set<Sampled> image_uses(const Kernel& kernel, const Param& param) {
    std::set<Sampled> uses;
    for (const std::string& function : kernel.image_functions(param.name, {})) {
        const Sampled integers = function.ends_with("ui") ? Sampled::uints : Sampled::ints;
        uses.insert(function.ends_with('i') ? integers : Sampled::floats);
    }
    return uses;
}

bool is_array(const Param& param) {
    return param.kind == ParamKind::global || param.kind == ParamKind::constant ||
           param.kind == ParamKind::image;
}

class ArgumentReader {
public:
    ArgumentReader(const Kernel& kernel, const Options& options)
        : kernel_(kernel), options_(options), params_(kernel.params()),
          values_(by_name(options.args, "--arg")), formats_(by_name(options.formats, "--format")) {}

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
            if (!is_array(param)) {
                bind_plain(param, values_[param.name]);
            }
        }
        check_hints(options_, names);
        // Those that are like another come after the others.
        for (const bool second_round : {false, true}) {
            for (unsigned i = 0; i < params_.size(); ++i) {
                const std::string& value = values_[params_[i].name];
                if (is_array(params_[i]) && value.starts_with(like) == second_round) {
                    arrays_.emplace(params_[i].name, describe(params_[i], value, i + 1));
                }
            }
        }
        return std::move(arrays_);
    }

private:
    [[noreturn]] void refuse(std::string_view problem) const {
        throw UsageError(fmt::format("{}; the kernel is {}", problem, kernel_.signature()));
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

    void bind_plain(const Param& param, std::string_view value) const {
        const std::string what = "--arg " + param.name;
        const Queue& queue = kernel_.default_queue();
        if (param.kind == ParamKind::value && param.type.scalar != Scalar::other) {
            bind_bytes(kernel_, param.name, parse_value(value, param.type, what));
        } else if (param.kind == ParamKind::sampler) {
            kernel_.set_arg(param.name, parse_sampler(queue.context(), value, what), {});
        } else if (param.kind != ParamKind::local) {
            throw UsageError(
                fmt::format("{}: a {} cannot be given on the command line", what, param.type_name));
        } else if (!value.starts_with("local:")) {
            refuse(fmt::format("{}: {} takes local:N, not '{}'", what, param.declared_type(), value));
        } else {
            const std::size_t len = parse_count(value.substr(value.find(':') + 1), what);
            const std::size_t size = std::max<std::size_t>(param.type.size, 1);
            if (const std::uint64_t limit = queue.device().local_mem_bytes(); len > limit / size) {
                throw Error(CL_OUT_OF_RESOURCES,
                            fmt::format("{}: {} elements are above the device's limit of {} bytes", what, len,
                                        limit));
            }
            kernel_.set_arg(param.name, unchecked(Local<std::byte>(len * size)), {});
        }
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
        const std::optional<Source> source =
            model != nullptr ? zeros_like(*model) : Source::parse(param.name, value, options_, seed);
        if (!source) {
            refuse(fmt::format("--arg {}: {} takes {}; not '{}'", param.name, param.declared_type(),
                               known_sources(), value));
        }
        DeviceArray array = param.kind == ParamKind::image ? describe_as_image(param, *source, model)
                                                           : describe_buffer(param.name, param.type, *source);
        array.white = model != nullptr ? model->white : array.white;
        return array;
    }

    static Source zeros_like(const DeviceArray& model) {
        Source source;
        source.shape = model.layout ? shape_of(model.layout->extent) : model.shape;
        if (const std::size_t width = model.type.scalar == Scalar::other ? model.type.size : model.type.width;
            width > 1 && !model.layout) {
            source.shape.back() /= width;
            source.shape.resize(source.shape.size() -
                                (source.shape.size() > 1 && source.shape.back() == 1 ? 1 : 0));
        }
        return source;
    }

    [[nodiscard]] DeviceArray describe_as_image(const Param& param, const Source& source,
                                                const DeviceArray* model) const {
        const std::set<Sampled> uses = image_uses(kernel_, param);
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

    const Kernel& kernel_;
    const Options& options_;
    std::vector<Param> params_;
    std::map<std::string, std::string> values_;
    std::map<std::string, std::string> formats_;
    DeviceArrays arrays_;
};

} // namespace

DeviceArrays read_arguments(const Kernel& kernel, const Options& options) {
    return ArgumentReader(kernel, options).read();
}

void bind_arrays(const Kernel& kernel, DeviceArrays& arrays) {
    for (auto& [name, array] : arrays) {
        array.allocate(kernel.default_queue());
        if (array.layout) {
            kernel.set_arg(name, array.image, {});
        } else {
            kernel.set_arg(name, unchecked(array.buffer), {});
        }
    }
}

} // namespace oclpp::cli
