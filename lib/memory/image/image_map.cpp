#include "memory/image/region.hpp"
#include "memory/map_state.hpp"
#include "runtime/schedule/issue.hpp"

namespace oclpp::detail {
namespace {

struct PixelMapOp final : Cloneable<PixelMapOp, ImageMapOp> {
    void prepare(QueueState& target) override {
        plan.name = "map_image";
        const ImageRef image = image_on(memory, target);
        box = image.resolve(origin, region, plan.name);
        plan.bytes = image.bytes(box);
        const Triple extent{box.size[0] * image.shape.pixel_bytes, box.size[1], box.size[2]};
        if (image.shape.kind == ImageKind::image1d_array && plan.bytes != 0 &&
            target.device().quirks.maps_1d_arrays_from_first_layer) {
            layers_before = std::exchange(box.origin[1], 0);
            box.size[1] += layers_before;
            flags = flags == CL_MAP_WRITE_INVALIDATE_REGION ? CL_MAP_WRITE : flags;
        }
        const bool takes_all = flags != CL_MAP_READ && plan.bytes != 0 && image.buffer_of_1d() == nullptr &&
                               target.device().quirks.unmap_writes_whole_image;
        const PixelBox taken = takes_all ? PixelBox{.size = image.shape.extent.padded(1)} : box;
        prepare_map(*this, *this, image.state, image.use(taken, Touch::both)).extent = extent;
    }

    void issue(Issue& issue) override {
        if (plan.bytes == 0) {
            return;
        }
        const ImageRef image = image_of(memory);
        MapState& state = map_of(*this);
        if (image.buffer_of_1d() != nullptr) {
            state.mapped = image.buffer_of_1d();
            state.row_pitch = plan.bytes;
            state.data =
                map_bytes(issue, image.buffer_of_1d(), flags, image.start_in_buffer(box), plan.bytes);
            return;
        }
        issue.call("clEnqueueMapImage",
                   [&](cl_command_queue raw, cl_uint count, const cl_event* waits, cl_event* event) {
                       cl_int status = CL_SUCCESS;
                       state.data = clEnqueueMapImage(raw, image.handle(), issue.blocking(), flags,
                                                      box.origin.data(), box.size.data(), &state.row_pitch,
                                                      &state.slice_pitch, count, waits, event, &status);
                       return status;
                   });
        if (image.shape.kind == ImageKind::image1d_array) {
            state.row_pitch = std::exchange(state.slice_pitch, 0);
            state.start = layers_before * state.row_pitch;
        }
    }

    PixelBox box;
    /// Mapped only for the driver's sake.
    std::size_t layers_before = 0;
};

} // namespace

ImageMapOp* make_image_map(const Memory& image) {
    return make_region_op<PixelMapOp>(image);
}

void refuse_map_position(const Dims& position, const Dims& size) {
    refuse(CL_INVALID_VALUE, "position ", position, " is outside an ImageMap of ", size,
           size.len() == 0 ? "; it may have been unmapped or moved from" : "");
}

} // namespace oclpp::detail
