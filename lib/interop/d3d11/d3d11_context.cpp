#include "interop/d3d11/d3d11_api.hpp"

#include <dxgi.h>

namespace oclpp {
using namespace detail;
namespace {

bool drives(const Device& device, ID3D11Device* graphics) {
    const Platform platform = device.platform();
    const auto ask = extension_function<clGetDeviceIDsFromD3D11KHR_fn>(platform, "clGetDeviceIDsFromD3D11" +
                                                                                     sharing_suffix(device));
    std::array<cl_device_id, 16> ids{};
    return ask(platform.handle(), CL_D3D11_DEVICE_KHR, graphics, CL_PREFERRED_DEVICES_FOR_D3D11_KHR,
               ids.size(), ids.data(), nullptr) == CL_SUCCESS &&
           std::ranges::count(ids, device.handle()) != 0;
}

/// Empty if it can't be told.
std::string adapter_name(ID3D11Device* device) {
    ComPtr<IDXGIDevice> dxgi;
    ComPtr<IDXGIAdapter> adapter;
    DXGI_ADAPTER_DESC description{};
    std::string name;
    if (SUCCEEDED(device->QueryInterface(IID_PPV_ARGS(&dxgi))) && SUCCEEDED(dxgi->GetAdapter(&adapter)) &&
        SUCCEEDED(adapter->GetDesc(&description))) {
        for (const wchar_t letter : std::wstring_view(description.Description)) {
            name += letter < 128 ? static_cast<char>(letter) : '?';
        }
    }
    return name;
}

} // namespace

std::string detail::sharing_suffix(const Device& device) {
    if (device.supports("cl_khr_d3d11_sharing")) {
        return "KHR";
    }
    return device.supports("cl_nv_d3d11_sharing") ? "NV" : "";
}

void detail::check_result(HRESULT result, std::string_view call) {
    if (FAILED(result)) {
        refuse(result == E_OUTOFMEMORY ? CL_OUT_OF_RESOURCES : CL_INVALID_D3D11_RESOURCE_KHR,
               "Direct3D 11: ", call, " failed with HRESULT 0x",
               hexadecimal(static_cast<std::uint32_t>(result)),
               result == DXGI_ERROR_DEVICE_REMOVED ? "; the device was removed" : "");
    }
}

Context d3d11::context_from(ID3D11Device* device, InteropPath path, Site site) {
    return located(site, [&] {
        if (device == nullptr) {
            refuse(CL_INVALID_D3D11_DEVICE_KHR,
                   "d3d11::context_from needs a device, and was given a null pointer");
        }
        if (path == InteropPath::imported || path == InteropPath::copied) {
            throw Unsupported(only_shared_and_staged);
        }
        const std::string adapter = adapter_name(device);
        return choose_context(
            {.subject = cat("this Direct3D 11 device of '", adapter, '\''),
             .extension = "cl_khr_d3d11_sharing or cl_nv_d3d11_sharing",
             .has_extension = [](const Device& candidate) { return !sharing_suffix(candidate).empty(); },
             .can_share = [&](const Device& candidate) { return drives(candidate, device); },
             .resembles = [&](const Device& candidate) { return contains(adapter, candidate.name()); },
             .properties = {CL_CONTEXT_D3D11_DEVICE_KHR, reinterpret_cast<cl_context_properties>(device)}},
            path);
    });
}

InteropPath d3d11::path_of(const Context& context) {
    const bool shares =
        !sharing_suffix(context.device()).empty() && property_of(context, CL_CONTEXT_D3D11_DEVICE_KHR) != 0;
    return shares ? InteropPath::shared : InteropPath::staged;
}

} // namespace oclpp
