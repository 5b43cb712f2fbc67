// An opencl.dll that stands beside a program, and passes its calls through the fault layer to the system's.
// If OCLPP_TEST_SHARING is KHR or NV, it emulates cl_khr_d3d11_sharing or cl_nv_d3d11_sharing.
#include "support/sharing_emulation.hpp"

#include <CL/cl_d3d11.h>
#include <wrl/client.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <set>

extern "C" {
#define ENTRY(name) void* entry_##name;
#include "all_entries.inc"
#undef ENTRY

// Never called. It holds the exports, each of which jumps through a pointer, whatever its parameters.
void exports() {
#define ENTRY(name)                                                                                          \
    asm(".globl " #name "\n" #name ": jmp *entry_" #name                                                     \
        "(%rip)\n.section .drectve\n.ascii \" -export:" #name "\"\n.text");
#include "all_entries.inc"
#undef ENTRY
}
}

namespace {

using emulation::fail;
using emulation::real;
using Microsoft::WRL::ComPtr;

/// A subresource that is shared. The specification has the driver hold a reference, and share each only once.
class Claim {
public:
    Claim(ID3D11Resource* of, UINT index)
        : resource(of), subresource(index), is_first(claimed().emplace(of, index).second) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() {
        if (is_first) {
            claimed().erase({resource.Get(), subresource});
        }
    }

    /// Copies the contents, of `rows` rows in each slice, to or from the host.
    void transfer(std::span<char> to, std::span<const char> from) const {
        ComPtr<ID3D11Device> device;
        ComPtr<ID3D11DeviceContext> immediate;
        resource->GetDevice(&device);
        device->GetImmediateContext(&immediate);
        const std::size_t row_bytes = std::max(to.size(), from.size()) / (rows * slices);
        if (!from.empty()) {
            immediate->UpdateSubresource(resource.Get(), subresource, nullptr, from.data(),
                                         static_cast<UINT>(row_bytes), static_cast<UINT>(row_bytes * rows));
            return;
        }
        immediate->CopyResource(twin.Get(), resource.Get());
        D3D11_MAPPED_SUBRESOURCE mapped{};
        immediate->Map(twin.Get(), subresource, D3D11_MAP_READ, 0, &mapped);
        for (std::size_t row = 0; row < rows * slices; ++row) {
            std::memcpy(&to[row * row_bytes],
                        static_cast<char*>(mapped.pData) + (row / rows * mapped.DepthPitch) +
                            (row % rows * mapped.RowPitch),
                        row_bytes);
        }
        immediate->Unmap(twin.Get(), subresource);
    }

    ComPtr<ID3D11Resource> resource;
    UINT subresource;
    bool is_first;
    ComPtr<ID3D11Resource> twin;
    std::size_t rows = 1;
    std::size_t slices = 1;

private:
    static std::set<std::pair<ID3D11Resource*, UINT>>& claimed() {
        static auto& all = *new std::set<std::pair<ID3D11Resource*, UINT>>;
        return all;
    }
};

/// `shape` and `format` are those of the subresource.
template <class Description, class Resource>
cl_mem wrap(cl_context context, cl_mem_flags flags, Resource* resource, UINT subresource,
            Description description,
            HRESULT (ID3D11Device::*make)(const Description*, const D3D11_SUBRESOURCE_DATA*, Resource**),
            const cl_image_desc& shape, DXGI_FORMAT format, cl_int* status) {
    const std::map<DXGI_FORMAT, cl_image_format> formats{
        {DXGI_FORMAT_UNKNOWN, {}},
        {DXGI_FORMAT_R8_UNORM, {CL_R, CL_UNORM_INT8}},
        {DXGI_FORMAT_R32_FLOAT, {CL_R, CL_FLOAT}},
        {DXGI_FORMAT_R8G8B8A8_UNORM, {CL_RGBA, CL_UNORM_INT8}},
        {DXGI_FORMAT_B8G8R8A8_UNORM, {CL_BGRA, CL_UNORM_INT8}},
        {DXGI_FORMAT_R16G16B16A16_SINT, {CL_RGBA, CL_SIGNED_INT16}}};
    if (!formats.contains(format)) {
        return fail(status, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    }
    ComPtr<ID3D11Device> device;
    resource->GetDevice(&device);
    const auto claim = std::make_shared<Claim>(resource, subresource);
    if (!claim->is_first || description.Usage == D3D11_USAGE_IMMUTABLE ||
        emulation::property(context, CL_CONTEXT_D3D11_DEVICE_KHR) !=
            reinterpret_cast<cl_context_properties>(device.Get())) {
        return fail(status, CL_INVALID_D3D11_RESOURCE_KHR);
    }
    description.Usage = D3D11_USAGE_STAGING;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    description.BindFlags = 0;
    ComPtr<Resource> twin;
    (device.Get()->*make)(&description, nullptr, &twin);
    claim->twin = twin.Get();
    claim->rows = std::max<std::size_t>(1, shape.image_height);
    claim->slices = std::max<std::size_t>(1, shape.image_depth);
    return emulation::wrap(context, flags,
                           {shape, formats.at(format),
                            [claim](std::span<char> to) { claim->transfer(to, {}); },
                            [claim](std::span<const char> from) { claim->transfer({}, from); }},
                           status);
}

cl_mem from_buffer(cl_context context, cl_mem_flags flags, ID3D11Buffer* buffer, cl_int* status) {
    D3D11_BUFFER_DESC description{};
    buffer->GetDesc(&description);
    cl_image_desc shape{};
    shape.image_width = description.ByteWidth;
    return wrap(context, flags, buffer, 0, description, &ID3D11Device::CreateBuffer, shape,
                DXGI_FORMAT_UNKNOWN, status);
}

template <class Description>
cl_image_desc shape_of(const Description& description, cl_mem_object_type type, UINT depth,
                       UINT subresource) {
    const auto at_level = [&](UINT size) {
        return std::size_t{size != 0 ? std::max(1U, size >> (subresource % description.MipLevels)) : 0};
    };
    return {type, at_level(description.Width), at_level(description.Height), at_level(depth), 0, 0, 0, 0, 0,
            {}};
}

cl_mem from_texture2d(cl_context context, cl_mem_flags flags, ID3D11Texture2D* texture, UINT subresource,
                      cl_int* status) {
    D3D11_TEXTURE2D_DESC description{};
    texture->GetDesc(&description);
    return wrap(context, flags, texture, subresource, description, &ID3D11Device::CreateTexture2D,
                shape_of(description, CL_MEM_OBJECT_IMAGE2D, 0, subresource), description.Format, status);
}

cl_mem from_texture3d(cl_context context, cl_mem_flags flags, ID3D11Texture3D* texture, UINT subresource,
                      cl_int* status) {
    D3D11_TEXTURE3D_DESC description{};
    texture->GetDesc(&description);
    return wrap(context, flags, texture, subresource, description, &ID3D11Device::CreateTexture3D,
                shape_of(description, CL_MEM_OBJECT_IMAGE3D, description.Depth, subresource),
                description.Format, status);
}

cl_int devices_of(cl_platform_id platform, cl_d3d11_device_source_khr source, void* object,
                  cl_d3d11_device_set_khr /*set*/, cl_uint room, cl_device_id* devices, cl_uint* count) {
    return source == CL_D3D11_DEVICE_KHR && object != nullptr
               ? real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, devices, count)
               : CL_INVALID_VALUE;
}

/// What programs call.
cl_icd_dispatch table{};

void* find(const std::string& name, const std::string& suffix) {
#define FUNCTION(stem) {#stem + suffix, reinterpret_cast<void*>(table.stem##KHR)}
    const std::map<std::string, void*> all{
        FUNCTION(clGetDeviceIDsFromD3D11),      FUNCTION(clCreateFromD3D11Buffer),
        FUNCTION(clCreateFromD3D11Texture2D),   FUNCTION(clCreateFromD3D11Texture3D),
        FUNCTION(clEnqueueAcquireD3D11Objects), FUNCTION(clEnqueueReleaseD3D11Objects)};
#undef FUNCTION
    return all.contains(name) ? all.at(name) : nullptr;
}

/// The tests use Direct3D on the thread that loads this library, and an immediate context is not thread-safe.
const DWORD main_thread = GetCurrentThreadId();

template <auto HandOver>
cl_int on_main_thread(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
                      const cl_event* waits, cl_event* event) {
    if (GetCurrentThreadId() != main_thread) {
        end_process("emulation: an acquire or a release came from another thread than Direct3D's");
    }
    return HandOver(queue, count, objects, wait_count, waits, event);
}

void emulate(const std::string& suffix) {
    emulation::install(table, {.extension = suffix == "NV" ? "cl_nv_d3d11_sharing" : "cl_khr_d3d11_sharing",
                               .properties = {CL_CONTEXT_D3D11_DEVICE_KHR},
                               .find = [suffix](const std::string& name) { return find(name, suffix); },
                               .already_acquired = CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR,
                               .not_acquired = CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR,
                               .lazily = false});
    table.clGetDeviceIDsFromD3D11KHR = devices_of;
    table.clCreateFromD3D11BufferKHR = from_buffer;
    table.clCreateFromD3D11Texture2DKHR = from_texture2d;
    table.clCreateFromD3D11Texture3DKHR = from_texture3d;
    table.clEnqueueAcquireD3D11ObjectsKHR = on_main_thread<emulation::acquire>;
    table.clEnqueueReleaseD3D11ObjectsKHR = on_main_thread<emulation::release>;
}

void start() {
    std::array<wchar_t, MAX_PATH> folder{};
    GetSystemDirectoryW(folder.data(), MAX_PATH);
    HMODULE driver = LoadLibraryW((std::wstring(folder.data()) + L"\\opencl.dll").c_str());
#define ENTRY(name)                                                                                          \
    real.name = reinterpret_cast<decltype(real.name)>(reinterpret_cast<void*>(GetProcAddress(driver, #name)));
#include "all_entries.inc"
#undef ENTRY
    table = real;
    if (const char* const suffix = std::getenv("OCLPP_TEST_SHARING")) {
        emulate(suffix);
    }
    install_layer(table);
#define ENTRY(name) entry_##name = reinterpret_cast<void*>(table.name);
#include "all_entries.inc"
#undef ENTRY
}

} // namespace

extern "C" BOOL WINAPI DllMain(HINSTANCE /*self*/, DWORD reason, void* /*reserved*/) {
    if (reason == DLL_PROCESS_ATTACH) {
        start();
    }
    return TRUE;
}
