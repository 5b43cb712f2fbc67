#include "checks/inspector.hpp"

#include "driver/query.hpp"
#include "memory/buffer/sub_buffer_store.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// The kernels have the same parameters. A launch has `count` items from the one numbered `first` on.
constexpr const char* inspector_source = R"(
#define PARAMETERS global uchar* memory, ulong begin, ulong length, ulong first, uint count, uint size, \
                   global const uchar* other, global uint* result
#define ITEM(bytes) const uint id = get_global_id(0); if (id >= count) return; \
                    const ulong at = (first + id) * (bytes); global uchar* own = memory + begin + at
#define FOUND if (id < *result) atomic_min(result, id)

static bool is_poison(global const uchar* run, uint size) {
    bool all = true;
    for (uint word = 0; all && word < size / 4; ++word) all = ((global const uint*)run)[word] == POISON;
    return all;
}
kernel void find_poison(PARAMETERS) { ITEM(size); if (is_poison(own, size)) FOUND; }
kernel void find_written(PARAMETERS) { ITEM(size); if (!is_poison(own, size)) FOUND; }
kernel void replace_poison(PARAMETERS) {
    ITEM(size);
    for (uint word = is_poison(own, size) ? 0 : size; word < size / 4; ++word) ((global uint*)own)[word] = 0x3F800000;
}
kernel void find_difference(PARAMETERS) {
    ITEM(16);
    bool differs = false;
    if (at + 16 <= length && (size_t)other % 16 == 0) {
        differs = any(*(global const uint4*)own != *(global const uint4*)(other + at));
    } else {
        for (uint i = 0; i < 16 && at + i < length; ++i) differs |= own[i] != other[at + i];
    }
    if (differs) FOUND;
}
kernel void find_not_finite(PARAMETERS) {
    ITEM(size);
    const uint top = size == 2 ? *(global ushort*)own : ((global uint*)own)[size / 4 - 1];
    const uint exponent = size == 2 ? 0x7C00 : size == 4 ? 0x7F800000 : 0x7FF00000;
    const bool is_unwritten = size == 2 ? top == POISON >> 16 || top == (POISON & 0xFFFF) : top == POISON;
    if ((top & exponent) == exponent && !is_unwritten) FOUND;
}
kernel void checksum(PARAMETERS) {
    ITEM(64);
    uint sum = id;
    for (uint i = 0; i < 64 && at + i < length; ++i) sum = rotate((sum ^ own[i]) * 0x9E3779B1U, 13U);
    atomic_add(result, sum);
}
)";

/// A result counts the items of one launch in 32 bits.
constexpr std::size_t most_items = std::size_t{1} << 30U;
constexpr std::size_t inspector_group = 256;

} // namespace

Inspector::Inspector(const ContextState& context, std::size_t device_index, cl_program program)
    : context_(context.handle.get()), program_(program), queue_(make_private_queue(context, device_index)),
      result_(create("clCreateBuffer", clCreateBuffer, context_, cl_mem_flags{CL_MEM_READ_WRITE},
                     sizeof(cl_uint), nullptr)) {}

Handle<cl_program> Inspector::build_program(const ContextState& context) {
    const std::string text = cat("#define POISON ", poison_word, "U\n", inspector_source);
    const char* start = text.c_str();
    auto program = create("clCreateProgramWithSource", clCreateProgramWithSource, context.handle.get(), 1U,
                          &start, nullptr);
    check(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr),
          "building the kernels of checked mode");
    return program;
}

cl_uint Inspector::run(const char* name, const Region& region, std::size_t first, std::size_t items,
                       cl_uint parameter, cl_mem other, cl_uint start) {
    Handle<cl_kernel>& kernel = kernels_[name];
    if (!kernel) {
        kernel = create("clCreateKernel", clCreateKernel, program_, name);
    }
    cl_uint index = 0;
    const auto set = [&](const auto&... values) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer's argument is its handle
        (check(clSetKernelArg(kernel.get(), index++, sizeof values, static_cast<const void*>(&values)),
               "clSetKernelArg"),
         ...);
    };
    set(region.memory, cl_ulong{region.begin}, cl_ulong{region.length}, cl_ulong{first},
        static_cast<cl_uint>(items), parameter, other, result_.get());
    const std::size_t group =
        std::min(inspector_group,
                 query<std::size_t>(clGetKernelWorkGroupInfo, kernel.get(),
                                    query<cl_device_id>(clGetCommandQueueInfo, queue_.get(), CL_QUEUE_DEVICE),
                                    CL_KERNEL_WORK_GROUP_SIZE));
    const std::size_t global = (items + group - 1) / group * group;
    check(clEnqueueFillBuffer(queue_.get(), result_.get(), &start, sizeof start, 0, sizeof start, 0, nullptr,
                              nullptr),
          "clEnqueueFillBuffer");
    check(
        clEnqueueNDRangeKernel(queue_.get(), kernel.get(), 1, nullptr, &global, &group, 0, nullptr, nullptr),
        "a launch of checked mode");
    check(clEnqueueReadBuffer(queue_.get(), result_.get(), CL_TRUE, 0, sizeof start, &start, 0, nullptr,
                              nullptr),
          "clEnqueueReadBuffer");
    return start;
}

std::optional<std::size_t> Inspector::search(const char* name, const Region& region, std::size_t item_bytes,
                                             cl_uint parameter, cl_mem other) {
    // Only a comparison takes a last item that is not whole.
    const std::size_t items = (region.length + (other != nullptr ? item_bytes - 1 : 0)) / item_bytes;
    for (std::size_t first = 0; first < items; first += most_items) {
        if (const cl_uint found =
                run(name, region, first, std::min(items - first, most_items), parameter, other, UINT32_MAX);
            found != UINT32_MAX) {
            return (first + found) * item_bytes;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> Inspector::find_granule(const Region& region, std::size_t granule,
                                                   bool is_poison) {
    return search(is_poison ? "find_poison" : "find_written", region, granule, static_cast<cl_uint>(granule));
}

std::optional<std::size_t> Inspector::find_difference(const Region& region, cl_mem other) {
    constexpr std::size_t item_bytes = 16;
    const std::optional<std::size_t> near = search("find_difference", region, item_bytes, 0, other);
    if (!near) {
        return std::nullopt;
    }
    const std::size_t length = std::min(item_bytes, region.length - *near);
    const std::string now = contents({region.memory, region.begin + *near, length});
    return *near + static_cast<std::size_t>(std::ranges::mismatch(now, contents({other, *near, length})).in1 -
                                            now.begin());
}

std::optional<std::size_t> Inspector::find_not_finite(const Region& region, std::size_t size) {
    return search("find_not_finite", region, size, static_cast<cl_uint>(size));
}

std::uint32_t Inspector::checksum(const Region& region) {
    const std::size_t items = (region.length + 63) / 64;
    cl_uint sum = 0;
    for (std::size_t first = 0; first < items; first += most_items) {
        sum = run("checksum", region, first, std::min(items - first, most_items), 0, nullptr, sum);
    }
    return sum;
}

void Inspector::replace_poison(const Region& region, std::size_t granule) {
    search("replace_poison", region, granule, static_cast<cl_uint>(granule));
}

void Inspector::copy(const Region& from, cl_mem to, std::size_t to_begin) const {
    check(clEnqueueCopyBuffer(queue_.get(), from.memory, to, from.begin, to_begin, from.length, 0, nullptr,
                              nullptr),
          "clEnqueueCopyBuffer");
}

void Inspector::write(const Region& to, const void* host) const {
    check(clEnqueueWriteBuffer(queue_.get(), to.memory, CL_FALSE, to.begin, to.length, host, 0, nullptr,
                               nullptr),
          "clEnqueueWriteBuffer");
}

void Inspector::read(const Region& from, void* host) const {
    check(clEnqueueReadBuffer(queue_.get(), from.memory, CL_FALSE, from.begin, from.length, host, 0, nullptr,
                              nullptr),
          "clEnqueueReadBuffer");
}

void Inspector::finish() const {
    check(clFinish(queue_.get()), "clFinish");
}

std::string Inspector::contents(const Region& region) const {
    std::string bytes(region.length, '\0');
    const auto readable = create("clCreateBuffer", clCreateBuffer, context_, cl_mem_flags{CL_MEM_READ_WRITE},
                                 region.length, nullptr);
    copy(region, readable.get(), 0);
    check(clEnqueueReadBuffer(queue_.get(), readable.get(), CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                              nullptr, nullptr),
          "clEnqueueReadBuffer");
    return bytes;
}

Inspector::Kept::~Kept() {
    // The youngest must go first; see `Quirks::sub_buffers_are_fragile`.
    while (!buffers.empty()) {
        buffers.pop_back();
    }
}

const Inspector::Kept& Inspector::keep(std::size_t slot, std::vector<std::size_t> layout) {
    if (const auto found = kept_.find(slot); found != kept_.end() && found->second.layout == layout) {
        return found->second;
    }
    finish();
    kept_.erase(slot);
    Kept made;
    made.buffers.push_back(create("clCreateBuffer", clCreateBuffer, context_, cl_mem_flags{CL_MEM_READ_WRITE},
                                  layout.front(), nullptr));
    for (std::size_t at = 1; at < layout.size(); at += 2) {
        made.buffers.push_back(
            create_sub_buffer(made.buffers.front().get(), CL_MEM_READ_WRITE, {layout[at], layout[at + 1]}));
    }
    made.layout = std::move(layout);
    return kept_.try_emplace(slot, std::move(made)).first->second;
}

} // namespace oclpp::detail
