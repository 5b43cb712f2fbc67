#include "program/cache/saved_program.hpp"

#include "driver/query.hpp"
#include "driver/quirks.hpp"

#include <algorithm>
#include <random>

namespace oclpp::detail {
namespace {

/// Gives this load a scratch folder of its own, if the binary names one.
void rename_scratch(std::string& binary) {
    if (const std::size_t at = quirks::scratch_name_in_binary(binary); at != std::string_view::npos) {
        std::random_device random;
        for (char& letter :
             std::span(binary).subspan(at).first(std::min<std::size_t>(6, binary.size() - at))) {
            letter = static_cast<char>('a' + (random() % 26));
        }
    }
}

std::vector<std::string> fetch_binaries(cl_program program) {
    std::vector<std::string> binaries;
    for (const std::size_t size :
         query<std::vector<std::size_t>>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES)) {
        binaries.emplace_back(size, '\0');
    }
    std::vector<char*> starts;
    std::ranges::transform(binaries, std::back_inserter(starts),
                           [](std::string& binary) { return binary.empty() ? nullptr : binary.data(); });
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, starts.size() * sizeof(char*),
                           static_cast<void*>(starts.data()), nullptr),
          "fetching a program's binaries");
    return binaries;
}

} // namespace

std::string device_identity(const Device& device) {
    return cat('\'', device.name(), "' with driver ", device.driver_version(), " of ",
               device.platform().name());
}

std::string save_program(const ProgramState& program, std::string_view key) {
    SavedProgram saved{std::string(key), program.facts};
    const auto devices =
        query<std::vector<cl_device_id>>(clGetProgramInfo, program.handle.get(), CL_PROGRAM_DEVICES);
    std::vector<std::string> binaries = fetch_binaries(program.handle.get());
    for (std::size_t index = 0; index < binaries.size(); ++index) {
        if (!binaries[index].empty()) {
            saved.binaries.push_back(
                {device_identity(Device::retain(devices.at(index))), std::move(binaries[index])});
        }
    }
    if (saved.binaries.size() < std::min(binaries.size(), program.built_for->devices.size())) {
        throw Unsupported("the driver gives no binary for this program on one of its devices");
    }
    return write_saved(saved);
}

Ref<ProgramState> load_program(ContextState& context, SavedProgram saved) {
    std::vector<std::string> identities;
    for (SavedProgram::Binary& binary : saved.binaries) {
        identities.push_back(binary.device);
        rename_scratch(binary.bytes);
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
        const std::string_view binary =
            saved.binaries[static_cast<std::size_t>(found - identities.begin())].bytes;
        devices.push_back(device.device.handle());
        sizes.push_back(binary.size());
        starts.push_back(reinterpret_cast<const unsigned char*>(binary.data()));
    }
    auto program =
        create("clCreateProgramWithBinary", clCreateProgramWithBinary, context.handle.get(),
               static_cast<cl_uint>(devices.size()), devices.data(), sizes.data(), starts.data(), nullptr);
    check(clBuildProgram(program.get(), 0, nullptr, saved.facts.options.c_str(), nullptr, nullptr),
          "building a saved binary");
    return make_program(std::move(program), context, std::move(saved.facts));
}

} // namespace oclpp::detail
