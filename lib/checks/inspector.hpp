#pragma once

#include "runtime/schedule/queue_core.hpp"

#include <map>
#include <optional>

namespace oclpp::detail {

/// What unwritten memory holds. It is a NaN as two halves, as a float, and twice over as a double.
inline constexpr std::uint32_t poison_word = 0x7FFD7FDE;

/// Bytes of a buffer.
struct Region {
    cl_mem memory = nullptr;
    std::size_t begin = 0;
    std::size_t length = 0;
};

/// Looks at a device's memory for checked mode, on a queue of its own. One thread uses it at a time. The
/// functions that give a result wait for it, and throw Error if the driver fails.
class Inspector {
public:
    /// `program` is what `build_program` gave.
    Inspector(const ContextState& context, std::size_t device_index, cl_program program);
    [[nodiscard]] static Handle<cl_program> build_program(const ContextState& context);

    // These give an offset in bytes from the start of the region.

    /// The first run of `granule` bytes that is all poison or, with `is_poison` false, the first that is not.
    std::optional<std::size_t> find_granule(const Region& region, std::size_t granule, bool is_poison = true);
    std::optional<std::size_t> find_difference(const Region& region, cl_mem other);
    /// The first NaN or infinity that is not poison, among floats of `size` bytes.
    std::optional<std::size_t> find_not_finite(const Region& region, std::size_t size);

    std::uint32_t checksum(const Region& region);
    /// Gives the runs that are all poison an ordinary value.
    void replace_poison(const Region& region, std::size_t granule);

    void copy(const Region& from, cl_mem to, std::size_t to_begin) const;
    /// These two only enqueue, so `host` has to outlast the next `finish`.
    void write(const Region& to, const void* host) const;
    void read(const Region& from, void* host) const;
    void finish() const;
    /// A copy on the host, of memory with any flags.
    [[nodiscard]] std::string contents(const Region& region) const;

    /// Memory for the checks of one launch at a time. It is kept for the next, which mostly wants the same.
    struct Kept {
        Kept() = default;
        Kept(Kept&&) = default;
        Kept& operator=(Kept&&) = delete;
        ~Kept();

        std::vector<std::size_t> layout;
        /// The first has the others as its parts.
        std::vector<Handle<cl_mem>> buffers;
    };
    /// `layout` has the bytes of the whole, and then the start and the length of each part.
    const Kept& keep(std::size_t slot, std::vector<std::size_t> layout);

    [[nodiscard]] const Handle<cl_command_queue>& queue() const noexcept { return queue_; }

private:
    /// Runs a kernel for each `item_bytes` of the region, and gives what it leaves in the result.
    std::optional<std::size_t> search(const char* name, const Region& region, std::size_t item_bytes,
                                      cl_uint parameter, cl_mem other = nullptr);
    cl_uint run(const char* name, const Region& region, std::size_t first, std::size_t items,
                cl_uint parameter, cl_mem other, cl_uint start);

    cl_context context_;
    cl_program program_;
    Handle<cl_command_queue> queue_;
    Handle<cl_mem> result_;
    std::map<std::string_view, Handle<cl_kernel>> kernels_;
    std::map<std::size_t, Kept> kept_;
};

} // namespace oclpp::detail
