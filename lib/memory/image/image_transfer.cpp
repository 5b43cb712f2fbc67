#include "memory/image/region.hpp"
#include "memory/transfer/host_transfer.hpp"
#include "runtime/schedule/issue.hpp"

namespace oclpp::detail {
namespace {

struct PixelTransferOp final : Cloneable<PixelTransferOp, ImageTransferOp> {
    void prepare(QueueState& target) override {
        plan.name = reads() ? "read_image" : "write_image";
        const ImageRef image = image_on(memory, target);
        const std::span<std::byte> bytes = prepare_host(*this, image.state, plan);
        const std::size_t rank = image.shape.extent.rank();
        box = image.resolve(origin, region, plan.name);
        pitches = resolve_pitches(box.size, rank, image.shape.pixel_bytes, row_pitch, slice_pitch);
        plan.bytes = image.bytes(box);
        if (plan.bytes == 0) {
            return;
        }
        const std::size_t needed = pitches.position({box.size[0], box.size[1] - 1, box.size[2] - 1});
        if (needed > bytes.size()) {
            refuse(CL_INVALID_VALUE, plan.name, ": a region of ", first_of(box.size, rank), " needs ",
                   counted(needed / pitches.pixel, "pixel"), " (", needed, " bytes), but the host range has ",
                   bytes.size() / pitches.pixel, " (", bytes.size(), " bytes)");
        }
        host_bytes = bytes.first(needed);
        plan.uses.push_back(image.use(box, reads() ? Touch::read : Touch::write));
    }

    void issue(Issue& issue) override {
        if (plan.bytes != 0) {
            image_of(memory).transfer(issue, direction, box, pitches, host_bytes.data());
        }
    }

    void run_on_host(QueueState& target) override {
        transfer_through_copy(*this, target, direction, host_bytes, {0, host_bytes.size()});
    }

    std::span<std::byte> host_bytes;
    PixelBox box;
    Pitches pitches;
};

} // namespace

void ImageRef::transfer(Issue& issue, Direction direction, const PixelBox& box, const Pitches& pitches,
                        std::byte* host) const {
    const auto call = [&](auto function) {
        issue.call(function, handle(), issue.blocking(), box.origin.data(), box.size.data(),
                   pitches.row_for(shape.kind), pitches.slice_for(shape.kind), host);
    };
    if (buffer_of_1d() != nullptr) {
        transfer_bytes(issue, direction, buffer_of_1d(), start_in_buffer(box), {host, bytes(box)});
    } else if (direction == Direction::to_host) {
        call(clEnqueueReadImage);
    } else {
        call(clEnqueueWriteImage);
    }
}

ImageTransferOp* make_image_transfer(const Memory& image, Direction direction, HostData host) {
    return with_host(make_region_op<PixelTransferOp>(image), direction, std::move(host));
}

} // namespace oclpp::detail
