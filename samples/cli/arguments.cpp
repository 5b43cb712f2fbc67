#include "arguments.hpp"

#include "commands.hpp"
#include "numbers.hpp"

#include <fmt/core.h>

#include <algorithm>

// The types are known only at run time, so everything goes as unchecked bytes, made to the signature's
// measure.

namespace oclpp::cli {
namespace {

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

/// Bytes stand in for the elements of a `void*`.
ElementType elements_of(const Param& param) {
    return param.type.size != 0 ? param.type : element_type<uchar>();
}

std::size_t bytes_of(const Param& param, std::size_t len, std::uint64_t limit) {
    if (len > limit / elements_of(param).size) {
        throw Error(CL_INVALID_BUFFER_SIZE,
                    fmt::format("--arg {}: {} elements are above the device's limit of {} bytes", param.name,
                                len, limit));
    }
    return len * elements_of(param).size;
}

Buffer<std::byte> make_buffer(const Queue& queue, const Param& param, std::string_view generator,
                              std::size_t len, unsigned seed) {
    const std::size_t bytes = bytes_of(param, len, queue.device().max_alloc_bytes());
    if (generator == "zeros") {
        return Buffer<std::byte>::builder().queue(queue).len(bytes).fill_val({}).build({});
    }
    const ElementType type = elements_of(param);
    if (type.scalar == Scalar::other) {
        throw UsageError(
            fmt::format("--arg {}: elements of type {} can only be zeros:N", param.name, param.type_name));
    }
    return Buffer<std::byte>::from_slice(
        queue, generator == "iota" ? counting_values(type, len) : random_values(type, len, seed), {});
}

std::optional<Buffer<std::byte>> bind_one(const Kernel& kernel, const Param& param, std::string_view value,
                                          unsigned seed) {
    const std::string what = "--arg " + param.name;
    const std::size_t colon = value.find(':');
    const std::string_view generator = colon == std::string_view::npos ? "" : value.substr(0, colon);
    const auto len = [&] { return parse_count(value.substr(colon + 1), what); };
    const Queue& queue = kernel.default_queue();

    if (param.kind == ParamKind::value && param.type.scalar != Scalar::other) {
        bind_bytes(kernel, param.name, parse_value(value, param.type, what));
        return std::nullopt;
    }
    if (param.kind == ParamKind::local && generator == "local") {
        kernel.set_arg(param.name,
                       unchecked(Local<std::byte>(bytes_of(param, len(), queue.device().local_mem_bytes()))),
                       {});
        return std::nullopt;
    }
    if (!param.is_pointer()) {
        throw UsageError(fmt::format("{}: a {} cannot be given on the command line", what, param.type_name));
    }
    if (param.kind == ParamKind::local ||
        (generator != "zeros" && generator != "iota" && generator != "random")) {
        throw UsageError(
            fmt::format("{}: {} takes {}, not '{}'", what, param.declared_type(),
                        param.kind == ParamKind::local ? "local:N" : "zeros:N, iota:N or random:N", value));
    }
    auto buffer = make_buffer(queue, param, generator, len(), seed);
    kernel.set_arg(param.name, unchecked(buffer), {});
    return buffer;
}

} // namespace

std::pair<std::string, std::string> split_assignment(const std::string& text, std::string_view option) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
        throw UsageError(fmt::format("{} takes NAME=VALUE, not '{}'", option, text));
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

std::map<std::string, NamedBuffer> bind_arguments(const Kernel& kernel,
                                                  const std::vector<std::string>& assignments) {
    const std::vector<Param> params = kernel.params();
    const auto refuse = [&](std::string_view problem, const std::string& name) {
        throw UsageError(fmt::format("{} '{}'; the kernel is {}", problem, name, kernel.signature()));
    };
    std::map<std::string, std::string> values;
    for (const std::string& assignment : assignments) {
        const auto [name, value] = split_assignment(assignment, "--arg");
        if (std::ranges::find(params, name, &Param::name) == params.end()) {
            refuse("there is no argument", name);
        }
        if (!values.emplace(name, value).second) {
            refuse("there are two values for", name);
        }
    }
    for (const Param& param : params) {
        if (!values.contains(param.name)) {
            refuse("--arg is missing for", param.name);
        }
    }
    std::map<std::string, NamedBuffer> buffers;
    unsigned seed = 0;
    for (const Param& param : params) {
        if (const auto buffer = bind_one(kernel, param, values[param.name], ++seed)) {
            buffers[param.name] = {*buffer, elements_of(param)};
        }
    }
    return buffers;
}

} // namespace oclpp::cli
