// A staged round trip of a Direct3D 11 buffer, beside the same copies written by hand.
#include "measure/measure.hpp"
#include "report.hpp"

#include <oclpp/d3d11.hpp>

#include <d3d11.h>
#include <wrl/client.h>

#include <iostream>

using namespace oclpp;
using Microsoft::WRL::ComPtr;

int main() try {
    constexpr UINT bytes = 64U << 20U;
    const auto must = [](HRESULT result) {
        measure::must(SUCCEEDED(result) ? CL_SUCCESS : CL_INVALID_OPERATION);
    };
    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> immediate;
    must(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                           &device, nullptr, &immediate));
    const std::vector<float> host = measure::random_floats(bytes / sizeof(float), 1);
    const D3D11_SUBRESOURCE_DATA data{host.data(), 0, 0};
    const D3D11_BUFFER_DESC on_device{bytes, D3D11_USAGE_DEFAULT, D3D11_BIND_VERTEX_BUFFER, 0, 0, 0};
    const D3D11_BUFFER_DESC on_host{
        bytes, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE, 0, 0};
    ComPtr<ID3D11Buffer> vertices;
    ComPtr<ID3D11Buffer> twin;
    must(device->CreateBuffer(&on_device, &data, &vertices));
    must(device->CreateBuffer(&on_host, nullptr, &twin));

    const Queue queue =
        Queue::builder().context(d3d11::context_from(device.Get(), InteropPath::staged)).build();
    const auto wrapped = Buffer<float>::from_d3d11_buffer(queue, {}, vertices.Get());
    const auto plain = Buffer<float>::with_capacity(queue, host.size());
    ComPtr<ID3D11Query> idle;
    const D3D11_QUERY_DESC event{D3D11_QUERY_EVENT, 0};
    must(device->CreateQuery(&event, &idle));
    const auto finish = [&] {
        immediate->End(idle.Get());
        while (immediate->GetData(idle.Get(), nullptr, 0, 0) == S_FALSE) {
            Sleep(0);
        }
    };
    const auto ours = [&] {
        d3d11::acquire(queue, wrapped).release();
        finish();
    };
    const auto by_hand = [&] {
        immediate->CopyResource(twin.Get(), vertices.Get());
        D3D11_MAPPED_SUBRESOURCE mapped{};
        must(immediate->Map(twin.Get(), 0, D3D11_MAP_READ_WRITE, 0, &mapped));
        measure::must(clEnqueueWriteBuffer(queue.handle(), plain.handle(), CL_FALSE, 0, bytes, mapped.pData,
                                           0, nullptr, nullptr));
        measure::must(clEnqueueReadBuffer(queue.handle(), plain.handle(), CL_TRUE, 0, bytes, mapped.pData, 0,
                                          nullptr, nullptr));
        immediate->Unmap(twin.Get(), 0);
        immediate->CopyResource(vertices.Get(), twin.Get());
        finish();
    };
    const std::vector<double> times = measure::race({ours, by_hand}, 4);
    std::cout << queue.device().name() << '\n';
    bench::print_against_limit(
        {"Direct3D round trip 64 MiB", "ms", times[0] * 1e3, "by hand", times[1] * 1e3}, 1.1);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
