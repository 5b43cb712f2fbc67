#include "arguments/plain_argument.hpp"

#include "arguments/kernel_file.hpp"
#include "arguments/numbers.hpp"
#include "arguments/sampler_argument.hpp"
#include "arguments/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace oclpp::cli {
namespace {

std::vector<std::byte> struct_from_file(const Param& param, const std::string& value,
                                        const std::string& what) {
    const auto file = data::FileName::parse(value);
    if (!file || file->format != data::Format::bin) {
        throw UsageError(fmt::format("{}: a {} takes a .bin file of {} bytes, not '{}'", what,
                                     param.type_name, param.type.size, value));
    }
    const data::Input input = data::Input::open(file->path);
    if (input.size != param.type.size) {
        throw data::DataError(fmt::format("{}: {} has {} bytes, but a {} has {}, with its padding", what,
                                          input.name, input.size, param.type_name, param.type.size));
    }
    std::vector<std::byte> bytes(input.size);
    input.read(0, bytes);
    return bytes;
}

std::vector<std::byte> bytes_of_value(const Queue& queue, const Param& param, const std::string& value,
                                      const Options& options) {
    const std::string what = "--arg " + param.name;
    if (!param.is_enum) {
        return param.type.scalar == Scalar::other ? struct_from_file(param, value, what)
                                                  : parse_value(value, param.type, what);
    }
    const bool is_name = std::isalpha(static_cast<unsigned char>(value[0])) != 0 || value.starts_with('_');
    const std::string number =
        is_name ? std::to_string(constant_of_file(options, queue, value, what)) : value;
    return parse_value(number, integer_of_size(param.type.size, number.starts_with('-')), what);
}

std::size_t local_bytes(const Kernel& kernel, const Param& param, std::string_view value,
                        const std::string& what) {
    if (!value.starts_with("local:")) {
        throw UsageError(fmt::format("{}: {} takes local:N, not '{}'; the kernel is {}", what,
                                     param.declared_type(), value, kernel.signature()));
    }
    const std::size_t len = parse_count(value.substr(value.find(':') + 1), what);
    const std::size_t size = std::max<std::size_t>(param.type.size, 1);
    if (const std::uint64_t limit = kernel.default_queue().device().local_mem_bytes(); len > limit / size) {
        throw Error(
            CL_OUT_OF_RESOURCES,
            fmt::format("{}: {} elements are above the device's limit of {} bytes", what, len, limit));
    }
    return len * size;
}

} // namespace

void bind_plain(const Kernel& kernel, const Param& param, const std::string& value, const Options& options) {
    const std::string what = "--arg " + param.name;
    const Queue& queue = kernel.default_queue();
    if (param.kind == ParamKind::value && param.type.size != 0) {
        const std::vector<std::byte> bytes = bytes_of_value(queue, param, value, options);
        kernel.set_arg(param.name, unchecked(std::span(bytes)), {});
    } else if (param.kind == ParamKind::sampler) {
        kernel.set_arg(param.name, parse_sampler(queue.context(), value, what), {});
    } else if (param.kind == ParamKind::local) {
        kernel.set_arg(param.name, unchecked(Local<std::byte>(local_bytes(kernel, param, value, what))), {});
    } else {
        throw UsageError(
            fmt::format("{}: a {} cannot be given on the command line", what, param.declared_type()));
    }
}

ElementType integer_of_size(std::size_t size, bool is_signed) {
    switch (size) {
    case 1: return is_signed ? element_type<std::int8_t>() : element_type<std::uint8_t>();
    case 2: return is_signed ? element_type<std::int16_t>() : element_type<std::uint16_t>();
    case 4: return is_signed ? element_type<std::int32_t>() : element_type<std::uint32_t>();
    default: return is_signed ? element_type<std::int64_t>() : element_type<std::uint64_t>();
    }
}

} // namespace oclpp::cli
