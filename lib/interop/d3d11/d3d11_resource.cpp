#include "interop/d3d11/d3d11_api.hpp"

namespace oclpp::detail {
namespace {

/// A buffer, or one subresource of a texture. It can't change, and any thread can reach it. On the staged
/// path a staging resource stays mapped from acquire to release, so that OpenCL transfers straight to and
/// from that.
class D3d11Resource final : public External {
public:
    using MakeStaging = Callback<ComPtr<ID3D11Resource>(ID3D11Device&, UINT cpu_access)>;
    using Share =
        Callback<Handle<cl_mem>(const Platform&, const std::string& suffix, cl_context, cl_mem_flags)>;

    D3d11Resource(const ExternalRequest& request, std::string_view noun, ID3D11Resource* resource,
                  UINT subresource)
        : context_(checked_context(request)), resource_(resource), subresource_(subresource) {
        if (resource == nullptr) {
            refuse(CL_INVALID_D3D11_RESOURCE_KHR, "the Direct3D 11 ", noun, " is a null pointer");
        }
        api = GraphicsApi::d3d11;
        name =
            cat("the Direct3D 11 ", noun, " at 0x", hexadecimal(reinterpret_cast<std::uintptr_t>(resource)));
    }

    /// Stores what each path will need.
    void set_up(const ExternalRequest& request, D3D11_USAGE usage, MakeStaging make_staging,
                Share share_with) {
        const MemFlags flags = request.flags;
        if (usage == D3D11_USAGE_IMMUTABLE && !has_any(flags, MemFlags::read_only)) {
            refuse(CL_INVALID_D3D11_RESOURCE_KHR, name,
                   " is immutable, and cannot be wrapped for writing; give MemFlags::read_only");
        }
        ComPtr<ID3D11Device> device;
        resource_->GetDevice(&device);
        if (d3d11::path_of(context_) != InteropPath::shared ||
            property_of(context_, CL_CONTEXT_D3D11_DEVICE_KHR) !=
                reinterpret_cast<cl_context_properties>(device.Get())) {
            obstacle_ = "its context does not share with its Direct3D device";
        } else if (usage == D3D11_USAGE_IMMUTABLE) {
            obstacle_ = "the extension takes no immutable resource";
        }
        candidates = {InteropPath::shared};
        share_ = std::move(share_with);
        const bool reads = !has_any(flags, MemFlags::write_only);
        const bool writes = !has_any(flags, MemFlags::read_only);
        map_type_ = static_cast<D3D11_MAP>((reads ? UINT{D3D11_MAP_READ} : 0U) |
                                           (writes ? UINT{D3D11_MAP_WRITE} : 0U));
        cpu_access_ =
            (reads ? UINT{D3D11_CPU_ACCESS_READ} : 0U) | (writes ? UINT{D3D11_CPU_ACCESS_WRITE} : 0U);
        make_staging_ = std::move(make_staging);
        device->GetImmediateContext(&immediate_);
    }

    HostView open(bool fetch) override {
        if (path == InteropPath::shared) {
            // The extension waits for Direct3D itself.
            return {};
        }
        if (staging_.Get() == nullptr) {
            ComPtr<ID3D11Device> device;
            resource_->GetDevice(&device);
            staging_ = make_staging_(*device.Get(), cpu_access_);
        }
        if (fetch) {
            copy(staging_.Get(), 0, resource_.Get(), subresource_);
        }
        D3D11_MAPPED_SUBRESOURCE mapped{};
        check_result(immediate_->Map(staging_.Get(), 0, map_type_, 0, &mapped), "mapping a staging resource");
        return {static_cast<std::byte*>(mapped.pData), mapped.RowPitch, mapped.DepthPitch};
    }

    void close(bool store) override {
        if (path == InteropPath::shared) {
            return;
        }
        immediate_->Unmap(staging_.Get(), 0);
        if (store) {
            copy(resource_.Get(), subresource_, staging_.Get(), 0);
        }
    }

    Handle<cl_mem> connect(cl_mem_flags flags) override {
        if (path == InteropPath::staged) {
            return {};
        }
        if (path != InteropPath::shared || !obstacle_.empty()) {
            throw Unsupported(path == InteropPath::shared ? obstacle_ : only_shared_and_staged);
        }
        const Platform platform = context_.platform();
        const std::string suffix = sharing_suffix(context_.device());
        driver = {.acquire =
                      extension_function<HandoverFunction>(platform, "clEnqueueAcquireD3D11Objects" + suffix),
                  .release =
                      extension_function<HandoverFunction>(platform, "clEnqueueReleaseD3D11Objects" + suffix),
                  .needs_calling_thread = true};
        return share_(platform, suffix, context_.handle(), flags);
    }

private:
    /// It copies even if the user has set a predicate.
    void copy(ID3D11Resource* to, UINT to_index, ID3D11Resource* from, UINT from_index) const {
        ComPtr<ID3D11Predicate> predicate;
        BOOL value = FALSE;
        immediate_->GetPredication(&predicate, &value);
        immediate_->SetPredication(nullptr, FALSE);
        immediate_->CopySubresourceRegion(to, to_index, 0, 0, 0, from, from_index, nullptr);
        immediate_->SetPredication(predicate.Get(), value);
    }

    Context context_;
    ComPtr<ID3D11Resource> resource_;
    UINT subresource_;
    /// Why it can't be shared; empty if the driver may be asked.
    std::string obstacle_;
    Share share_;
    MakeStaging make_staging_;
    UINT cpu_access_ = 0;
    ComPtr<ID3D11Resource> staging_;
    ComPtr<ID3D11DeviceContext> immediate_;
    D3D11_MAP map_type_ = D3D11_MAP_READ_WRITE;
};

/// Gives a function that makes, with `make`, a staging resource of the size and format of `description`.
template <class Description, class Resource>
D3d11Resource::MakeStaging
staging_maker(Description description,
              HRESULT (STDMETHODCALLTYPE ID3D11Device::*make)(const Description*,
                                                              const D3D11_SUBRESOURCE_DATA*, Resource**)) {
    return [description, make](ID3D11Device& device, UINT cpu_access) mutable {
        description.Usage = D3D11_USAGE_STAGING;
        description.CPUAccessFlags = cpu_access;
        description.BindFlags = 0;
        description.MiscFlags = 0;
        ComPtr<Resource> staging;
        check_result((device.*make)(&description, nullptr, &staging), "making a staging resource");
        return ComPtr<ID3D11Resource>(staging.Get());
    };
}

template <class Function, class... Args>
D3d11Resource::Share shared_by(std::string name, Args... args) {
    return [name = std::move(name), args...](const Platform& platform, const std::string& suffix,
                                             cl_context context, cl_mem_flags flags) {
        return create(name, extension_function<Function>(platform, name + suffix), context, flags, args...);
    };
}

/// The subresource's mip level.
UINT checked_level(const External& texture, UINT subresource, UINT levels, UINT layers) {
    if (subresource >= levels * layers) {
        refuse(CL_INVALID_VALUE, texture.name, " has ", counted(std::size_t{levels} * layers, "subresource"),
               ", so none at index ", subresource);
    }
    return subresource % levels;
}

UINT at_level(UINT size, UINT level) {
    return std::max(1U, size >> level);
}

} // namespace

Memory wrap_d3d11_buffer(const ExternalRequest& request, ID3D11Buffer* buffer, const ElementType& element) {
    return located(request.site, [&] {
        const auto object = make_ref<D3d11Resource>(request, "buffer", buffer, 0U);
        D3D11_BUFFER_DESC description{};
        buffer->GetDesc(&description);
        description.StructureByteStride = 0;
        object->set_up(request, description.Usage, staging_maker(description, &ID3D11Device::CreateBuffer),
                       shared_by<clCreateFromD3D11BufferKHR_fn>("clCreateFromD3D11Buffer", buffer));
        return external_buffer(request, object, description.ByteWidth, element);
    });
}

Memory wrap_d3d11_texture2d(const ExternalRequest& request, ID3D11Texture2D* texture, unsigned subresource) {
    return located(request.site, [&] {
        const auto object = make_ref<D3d11Resource>(request, "texture", texture, subresource);
        D3D11_TEXTURE2D_DESC description{};
        texture->GetDesc(&description);
        if (description.SampleDesc.Count != 1) {
            throw Unsupported(object->name + " is multisampled; resolve it into one that is not");
        }
        const UINT level = checked_level(*object, subresource, std::exchange(description.MipLevels, 1),
                                         std::exchange(description.ArraySize, 1));
        description.Width = at_level(description.Width, level);
        description.Height = at_level(description.Height, level);
        const ImageShape shape{ImageKind::image2d,
                               image_format(description.Format, object->name),
                               {description.Width, description.Height}};
        object->set_up(
            request, description.Usage, staging_maker(description, &ID3D11Device::CreateTexture2D),
            shared_by<clCreateFromD3D11Texture2DKHR_fn>("clCreateFromD3D11Texture2D", texture, subresource));
        return external_image(request, object, shape);
    });
}

Memory wrap_d3d11_texture3d(const ExternalRequest& request, ID3D11Texture3D* texture, unsigned subresource) {
    return located(request.site, [&] {
        const auto object = make_ref<D3d11Resource>(request, "texture", texture, subresource);
        D3D11_TEXTURE3D_DESC description{};
        texture->GetDesc(&description);
        const UINT level = checked_level(*object, subresource, std::exchange(description.MipLevels, 1), 1);
        description.Width = at_level(description.Width, level);
        description.Height = at_level(description.Height, level);
        description.Depth = at_level(description.Depth, level);
        const ImageShape shape{ImageKind::image3d,
                               image_format(description.Format, object->name),
                               {description.Width, description.Height, description.Depth}};
        object->set_up(
            request, description.Usage, staging_maker(description, &ID3D11Device::CreateTexture3D),
            shared_by<clCreateFromD3D11Texture3DKHR_fn>("clCreateFromD3D11Texture3D", texture, subresource));
        return external_image(request, object, shape);
    });
}

} // namespace oclpp::detail
