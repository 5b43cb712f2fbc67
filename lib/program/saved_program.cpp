#include "program/saved_program.hpp"

#include "base/query.hpp"
#include "runtime/quirks.hpp"

#include <algorithm>
#include <random>

namespace oclpp::detail {
namespace {

constexpr ArchiveKind binary_kind{"OCLPPBIN", 1, "a program binary"};

// The stored numbers are the enumerators' values, so those may be added to but never renumbered.
static_assert(static_cast<int>(ParamKind::sampler) == 6 && static_cast<int>(Scalar::other) == 11);

void write_signature(ArchiveWriter& out, const Signature& kernel) {
    out.text(kernel.name);
    out.number(kernel.can_split ? 1 : 0);
    out.number(kernel.params.size());
    for (const Param& param : kernel.params) {
        out.text(param.name);
        out.text(param.type_name);
        out.number(static_cast<std::uint64_t>(param.kind));
        out.number((param.is_const ? 1U : 0U) | (param.is_write_only ? 2U : 0U));
        out.number(static_cast<std::uint64_t>(param.type.scalar));
        out.number(param.type.width);
        out.number(param.type.size);
    }
}

Signature read_signature(ArchiveReader& in) {
    Signature kernel;
    kernel.name = in.text();
    kernel.can_split = in.number(1) != 0;
    kernel.params.resize(in.count());
    for (Param& param : kernel.params) {
        param.name = in.text();
        param.type_name = in.text();
        param.kind = static_cast<ParamKind>(in.number(static_cast<std::uint64_t>(ParamKind::sampler)));
        const std::uint64_t access = in.number(2);
        param.is_const = access == 1;
        param.is_write_only = access == 2;
        param.type.scalar = static_cast<Scalar>(in.number(static_cast<std::uint64_t>(Scalar::other)));
        param.type.width = static_cast<std::uint8_t>(in.number(16));
        param.type.size = in.number();
    }
    return kernel;
}

std::string for_one_load(std::string_view binary) {
    std::string copy(binary);
    if (const std::size_t at = quirks::scratch_name_in_binary(binary); at != std::string_view::npos) {
        std::random_device random;
        for (char& letter : std::span(copy).subspan(at).first(std::min<std::size_t>(6, copy.size() - at))) {
            letter = static_cast<char>('a' + (random() % 26));
        }
    }
    return copy;
}

std::vector<std::string> fetch_binaries(cl_program program) {
    std::vector<std::string> binaries;
    for (const std::size_t size :
         query<std::vector<std::size_t>>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES)) {
        if (size == 0) {
            throw Unsupported("the driver gives no binary for this program on one of its devices");
        }
        binaries.emplace_back(size, '\0');
    }
    std::vector<char*> starts;
    std::ranges::transform(binaries, std::back_inserter(starts),
                           [](std::string& binary) { return binary.data(); });
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, starts.size() * sizeof(char*),
                           static_cast<void*>(starts.data()), nullptr),
          "fetching a program's binaries");
    return binaries;
}

} // namespace

void write_signatures(ArchiveWriter& out, const std::vector<Signature>& kernels) {
    out.number(kernels.size());
    for (const Signature& kernel : kernels) {
        write_signature(out, kernel);
    }
}

std::vector<Signature> read_signatures(ArchiveReader& in) {
    std::vector<Signature> kernels;
    for (std::size_t left = in.count(); left != 0; --left) {
        kernels.push_back(read_signature(in));
    }
    return kernels;
}

std::string device_identity(const Device& device) {
    return cat('\'', device.name(), "' with driver ", device.driver_version(), " of ",
               device.platform().name());
}

std::string save_program(const ProgramState& program, std::string_view key) {
    ArchiveWriter out;
    out.text(key);
    out.text(program.facts.options);
    out.text(program.facts.log);
    write_signatures(out, program.facts.kernels);
    const auto devices =
        query<std::vector<cl_device_id>>(clGetProgramInfo, program.handle.get(), CL_PROGRAM_DEVICES);
    const std::vector<std::string> binaries = fetch_binaries(program.handle.get());
    out.number(binaries.size());
    for (std::size_t i = 0; i < binaries.size(); ++i) {
        out.text(device_identity(Device::retain(devices.at(i))));
        out.text(binaries[i]);
    }
    return out.sealed(binary_kind);
}

Ref<ProgramState> load_program(ContextState& context, std::string_view bytes, std::string_view key) {
    ArchiveReader in(bytes, binary_kind);
    if (const std::string_view stored = in.text(); !key.empty() && stored != key) {
        refuse(CL_INVALID_BINARY, "the cache entry is another program's");
    }
    ProgramFacts facts;
    facts.options = in.text();
    facts.log = in.text();
    facts.kernels = read_signatures(in);
    std::vector<std::string> identities;
    std::vector<std::string> binaries;
    for (std::size_t left = in.count(); left != 0; --left) {
        identities.emplace_back(in.text());
        binaries.push_back(for_one_load(in.text()));
    }

    std::vector<cl_device_id> devices;
    std::vector<std::size_t> sizes;
    std::vector<const unsigned char*> starts;
    for (const DeviceFacts& device : context.devices) {
        const std::string wanted = device_identity(device.device);
        const auto found = std::ranges::find(identities, wanted);
        if (found == identities.end()) {
            refuse(CL_INVALID_BINARY, "the binary was built for ", join(identities, " and "), ", not for ",
                   wanted, "; build it from source again");
        }
        const std::string_view binary = binaries[static_cast<std::size_t>(found - identities.begin())];
        devices.push_back(device.device.handle());
        sizes.push_back(binary.size());
        starts.push_back(reinterpret_cast<const unsigned char*>(binary.data()));
    }
    auto program =
        create("clCreateProgramWithBinary", clCreateProgramWithBinary, context.handle.get(),
               static_cast<cl_uint>(devices.size()), devices.data(), sizes.data(), starts.data(), nullptr);
    check(clBuildProgram(program.get(), 0, nullptr, facts.options.c_str(), nullptr, nullptr),
          "building a saved binary");
    return make_program(std::move(program), context, std::move(facts));
}

} // namespace oclpp::detail
