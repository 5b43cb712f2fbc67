#pragma once

#include "base/windows.hpp"
#include "interop/sharing.hpp"

#include <oclpp/interop/d3d11.hpp>

#include <d3d11.h>
#include <wrl/client.h>

#include <CL/cl_d3d11.h>

namespace oclpp::detail {

using Microsoft::WRL::ComPtr;

inline constexpr const char* only_shared_and_staged = "Direct3D 11 has only the shared and the staged path";

/// "KHR" or "NV", for the extension that a device has; empty if it has neither. They differ only in their
/// functions' names.
std::string sharing_suffix(const Device& device);

/// Throws Error, naming `call`, for a failure.
void check_result(HRESULT result, std::string_view call);

/// Throws Unsupported, speaking of `object`, for a format that OpenCL has no match for.
ImageFormat image_format(DXGI_FORMAT format, std::string_view object);

} // namespace oclpp::detail
