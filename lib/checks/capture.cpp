#include "checks/capture.hpp"

#include "base/files.hpp"
#include "base/half_bits.hpp"
#include "base/immortal.hpp"
#include "base/triple.hpp"
#include "memory/image/sampler_state.hpp"

#include <oclpp/base/encoding.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

/// All the contexts of the process share this.
struct Captures {
    struct Folder {
        std::size_t launches_of_chosen_kernel = 0;
        bool has_launch = false;
    };
    std::mutex mutex;
    std::map<std::string, Folder> folders;
};

constexpr std::array<std::size_t, 11> scalar_bytes{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};

/// In NumPy's format. `shape` has the slowest axis first.
std::string as_npy(Scalar scalar, const std::vector<std::size_t>& shape, const std::string& bytes) {
    const auto index = static_cast<std::size_t>(scalar);
    std::string header = cat("{'descr': '", std::endian::native == std::endian::little ? '<' : '>',
                             std::string_view("iuiuiuiufff").at(index), scalar_bytes.at(index),
                             "', 'fortran_order': False, 'shape': (");
    for (const std::size_t axis : shape) {
        header += cat(axis, ", ");
    }
    header += "), }";
    // With the ten bytes in front, it takes 192.
    header.resize(181, ' ');
    return std::string("\x93NUMPY\x01\x00\xB6\x00", 10) + header + '\n' + bytes;
}

/// The shortest text that gives the same number.
std::string number_text(Scalar scalar, const char* bytes) {
    const auto read = [bytes](auto value) {
        std::memcpy(&value, bytes, sizeof value);
        return value;
    };
    const auto print = [](auto value) {
        std::array<char, 32> text{};
        return std::string(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr);
    };
    switch (scalar) {
    case Scalar::f16: return print(half_value(read(std::uint16_t{})));
    case Scalar::f32: return print(read(float{}));
    case Scalar::f64: return print(read(double{}));
    default: return with_integer(scalar, [&](auto zero) { return print(read(zero)); });
    }
}

/// `other` for a format that data files don't have.
Scalar channel_scalar(const ImageFormat& format) {
    if (format.order != ChannelOrder::r && format.order != ChannelOrder::rg &&
        format.order != ChannelOrder::rgba) {
        return Scalar::other;
    }
    switch (format.type) {
    case ChannelType::snorm8:
    case ChannelType::sint8: return Scalar::i8;
    case ChannelType::unorm8:
    case ChannelType::uint8: return Scalar::u8;
    case ChannelType::snorm16:
    case ChannelType::sint16: return Scalar::i16;
    case ChannelType::unorm16:
    case ChannelType::uint16: return Scalar::u16;
    case ChannelType::sint32: return Scalar::i32;
    case ChannelType::uint32: return Scalar::u32;
    case ChannelType::float16: return Scalar::f16;
    case ChannelType::float32: return Scalar::f32;
    default: return Scalar::other;
    }
}

std::string sizes_text(const Triple& sizes, std::size_t rank) {
    std::vector<std::string> parts;
    for (const std::size_t size : std::span(sizes).first(rank)) {
        parts.push_back(cat(size));
    }
    return join(parts, ",");
}

/// The files of one launch.
class CaptureFiles {
public:
    CaptureFiles(const PreparedLaunch& launch, Inspector& inspector)
        : launch_(launch), inspector_(inspector) {}

    std::map<std::string, std::string> make(Checks checks, const std::vector<KernelFault>& findings) && {
        add_source();
        for (std::size_t index = 0; index < launch_.args.size(); ++index) {
            const std::string& name = launch_.kernel.signature.params[index].name;
            add_argument(index, name.empty() ? cat("argument", index) : name);
        }
        add_sizes();
        if (checks != Checks::none) {
            words_.push_back("--check=" + to_string(checks));
        }
        for (const KernelFault& finding : findings) {
            files_["findings.txt"] += cat(finding.what(), '\n');
        }
        std::ranges::transform(words_, words_.begin(), quoted_for_shell);
        files_["run.sh"] = cat("#!/bin/sh\n", remarks_, "cd \"$(dirname \"$0\")\" || exit\n",
                               join(words_, " "), " \"$@\"\n");
        return std::move(files_);
    }

private:
    void remark(const std::string& text) { remarks_ += cat("# This is not the same launch: ", text, ".\n"); }

    void add_source() {
        const Recipe& recipe = launch_.kernel.program->recipe;
        words_ = {"oclpp", "run", "kernel.cl", launch_.kernel.signature.name};
        if (recipe.units.empty() || recipe.units.front().spirv) {
            remark("the program has no source, so put that in kernel.cl");
            return;
        }
        if (recipe.units.size() > 1) {
            remark("the program was linked, and kernel.cl has its parts one after the other");
        }
        for (const Source* const source : recipe.sources()) {
            files_["kernel.cl"] += source->text + '\n';
        }
        if (const std::string_view options = trimmed(recipe.sources().front()->options); !options.empty()) {
            words_.push_back(cat("--option=", options));
        }
    }

    void add_argument(std::size_t index, const std::string& name) {
        const Arg& arg = launch_.args[index];
        const DriverArg& given = launch_.driver_args[index];
        const ElementType& type = launch_.kernel.signature.params[index].type;
        std::string value = "zeros:0";
        if (arg.type == nullptr || is_svm(arg.type->kind)) {
            remark(cat(name, " was shared virtual memory, or set through the C API"));
        } else if (arg.type->kind == ArgKind::value) {
            value = value_text(name, type, {static_cast<const char*>(given.value()), given.size});
        } else if (arg.type->kind == ArgKind::local) {
            value = cat("local:", given.size / std::max<std::size_t>(type.size, 1));
        } else if (arg.type->kind == ArgKind::sampler) {
            value = sampler_text(Sampler::retain(static_cast<const SamplerState&>(*arg.object).handle.get()));
        } else if (const MemoryState* const memory = launch_.memory(index)) {
            value = memory->image ? save_image(name, *memory) : save_buffer(index, name, type, *memory);
        }
        words_.insert(words_.end(), {"--arg", cat(name, '=', value)});
    }

    /// The number keeps apart names that differ only in their case.
    std::string add_file(const std::string& name, std::string_view extension, std::string bytes) {
        const bool is_taken = std::ranges::any_of(
            files_, [&](const auto& file) { return lowered(file.first) == lowered(cat(name, extension)); });
        return files_.emplace(cat(name, is_taken ? cat('-', files_.size()) : "", extension), std::move(bytes))
            .first->first;
    }

    std::string value_text(const std::string& name, const ElementType& type, std::string_view bytes) {
        if (type.scalar == Scalar::other) {
            return add_file(name, ".bin", std::string(bytes));
        }
        std::vector<std::string> parts(type.width);
        for (std::size_t part = 0; part < type.width; ++part) {
            parts[part] = number_text(
                type.scalar, &bytes.at(part * scalar_bytes.at(static_cast<std::size_t>(type.scalar))));
        }
        return join(parts, ",");
    }

    static std::string sampler_text(const Sampler& sampler) {
        constexpr std::array addressings{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
        return cat(sampler.filter() == FilterMode::linear ? "linear," : "nearest,",
                   sampler.normalized_coords() ? "normalized," : "",
                   addressings.at(static_cast<std::size_t>(sampler.addressing()) - CL_ADDRESS_NONE));
    }

    std::string save_buffer(std::size_t index, const std::string& name, const ElementType& type,
                            const MemoryState& memory) {
        const auto overlaps = [&](const DriverArg& earlier) {
            return overlap(earlier.use, launch_.driver_args[index].use);
        };
        if (std::ranges::any_of(launch_.driver_args.first(index), overlaps)) {
            remark(name + " shared its memory with an earlier argument, and here has a copy");
        }
        std::string bytes = inspector_.contents({memory.handle.get(), 0, memory.bytes});
        if (type.scalar == Scalar::other || type.width == 3 || memory.bytes % type.size != 0) {
            return add_file(name, ".bin", std::move(bytes));
        }
        std::vector shape{memory.bytes / type.size, std::size_t{type.width}};
        shape.resize(type.width == 1 ? 1 : 2);
        return add_file(name, ".npy", as_npy(type.scalar, shape, bytes));
    }

    std::string save_image(const std::string& name, const MemoryState& memory) {
        const ImageLayout image = memory.image.value_or(ImageLayout());
        const Triple region = image.extent.padded(1);
        std::string bytes(image.extent.len() * image.pixel_bytes, '\0');
        check(clEnqueueReadImage(inspector_.queue().get(), memory.handle.get(), CL_TRUE, Triple().data(),
                                 region.data(), 0, 0, bytes.data(), 0, nullptr, nullptr),
              "clEnqueueReadImage");
        words_.insert(words_.end(), {"--format", cat(name, '=', image.format)});
        const Scalar scalar = channel_scalar(image.format);
        if (scalar == Scalar::other) {
            remark(cat("the command has no images of ", image.format, ", as ", name, " was"));
            return add_file(name, ".bin", std::move(bytes));
        }
        std::vector<std::size_t> shape(region.rend() - static_cast<std::ptrdiff_t>(image.extent.rank()),
                                       region.rend());
        shape.push_back(image.pixel_bytes / scalar_bytes.at(static_cast<std::size_t>(scalar)));
        return add_file(name, ".npy", as_npy(scalar, shape, bytes));
    }

    void add_sizes() {
        const LaunchSettings& settings = launch_.settings;
        const NdRange& range = launch_.ranges.front();
        const bool is_for_each = (settings.given & LaunchSettings::has_for_each) != 0;
        words_.insert(words_.end(),
                      {is_for_each ? "--for-each" : "--global",
                       sizes_text(is_for_each ? settings.extent.padded(1) : range.global, range.rank)});
        if (!is_for_each && range.has_local) {
            words_.insert(words_.end(), {"--local", sizes_text(range.local, range.rank)});
        }
        if ((settings.given & LaunchSettings::has_offset) != 0) {
            words_.insert(words_.end(), {"--offset", sizes_text(settings.offset.padded(0), range.rank)});
        }
    }

    const PreparedLaunch& launch_;
    Inspector& inspector_;
    std::map<std::string, std::string> files_;
    std::vector<std::string> words_;
    std::string remarks_;
};

} // namespace

Capture::Capture() : folder_(environment("OCLPP_CAPTURE")), kernel_(environment("OCLPP_CAPTURE_LAUNCH")) {
    if (const std::size_t colon = kernel_.find(':'); colon != std::string::npos) {
        const std::string count = kernel_.substr(colon + 1);
        count_ = leading_number<std::size_t>(count);
        if (colon == 0 || count_ == 0 || count != cat(count_)) {
            refuse(CL_INVALID_VALUE, "OCLPP_CAPTURE_LAUNCH is '", kernel_,
                   "', but takes a kernel's name and a count from 1, as in smooth:3");
        }
        kernel_.resize(colon);
    }
    if (!kernel_.empty() && folder_.empty()) {
        refuse(CL_INVALID_VALUE, "OCLPP_CAPTURE_LAUNCH needs a folder in OCLPP_CAPTURE");
    }
}

bool Capture::is_chosen(const PreparedLaunch& launch) const {
    auto& all = immortal<Captures>();
    const std::scoped_lock lock(all.mutex);
    return launch.kernel.signature.name == kernel_ &&
           ++all.folders[folder_].launches_of_chosen_kernel == count_;
}

void Capture::save(const PreparedLaunch& launch, Inspector& inspector, Checks checks,
                   const std::vector<KernelFault>& findings) const noexcept {
    reporting([&] {
        auto& all = immortal<Captures>();
        if (const std::scoped_lock lock(all.mutex); std::exchange(all.folders[folder_].has_launch, true)) {
            return;
        }
        const std::filesystem::path folder = native(folder_);
        const auto files = CaptureFiles(launch, inspector).make(checks, findings);
        for (const auto& [name, bytes] : files) {
            if (std::filesystem::exists(folder / native(name))) {
                refuse(CL_INVALID_VALUE, "the launch was not captured, since '", folder_, "' has a ", name,
                       " already; give OCLPP_CAPTURE a new folder");
            }
        }
        std::filesystem::create_directories(folder);
        for (const auto& [name, bytes] : files) {
            replace_file(folder / native(name), bytes);
        }
    });
}

} // namespace oclpp::detail
