#include "checks.hpp"

#include "launch.hpp"

#include <cmath>

namespace oclpp::kernels {
namespace {

/// A range of bytes in a root buffer, or in the host's memory if that is null.
struct Extent {
    cl_mem root;
    std::size_t first;
    std::size_t end;

    friend bool operator==(const Extent&, const Extent&) = default;
};

Extent extent_of(const Memory& buffer) {
    if (const auto host = reinterpret_cast<std::uintptr_t>(buffer.mem_info<MemInfo::host_ptr>()); host != 0) {
        return {nullptr, host, host + buffer.size_bytes()};
    }
    cl_mem parent = buffer.mem_info<MemInfo::associated_memobject>();
    const std::size_t first = buffer.mem_info<MemInfo::offset>();
    return {parent != nullptr ? parent : buffer.handle(), first, first + buffer.size_bytes()};
}

bool overlap(const Extent& a, const Extent& b) {
    return a.root == b.root && std::max(a.first, b.first) < std::min(a.end, b.end);
}

} // namespace

void ArgumentChecks::exists(const Named& buffer) const {
    if (!buffer.memory) {
        refuse("needs a buffer for ", buffer.name, ", but got an empty handle");
    }
}

void ArgumentChecks::has_len(const Named& buffer, std::size_t len) const {
    exists(buffer);
    if (buffer.len != len) {
        refuse("needs ", buffer.name, " to have length ", len, ", but it has ", buffer.len);
    }
}

void ArgumentChecks::has_index(const Named& buffer, std::size_t index) const {
    exists(buffer);
    if (index >= buffer.len) {
        refuse("got the index ", index, ", which is outside a buffer of length ", buffer.len);
    }
}

void ArgumentChecks::is_matrix(const Named& buffer, std::size_t rows, std::size_t columns) const {
    exists(buffer);
    // By division, since the product may overflow.
    if (rows == 0 ? buffer.len != 0 : buffer.len % rows != 0 || buffer.len / rows != columns) {
        refuse("needs ", buffer.name, " to hold ", rows, " rows of ", columns, ", but its length is ",
               buffer.len);
    }
}

void ArgumentChecks::holds_matrix(const Named& buffer, std::size_t rows, std::size_t columns,
                                  std::size_t leading, std::size_t offset) const {
    exists(buffer);
    if (leading < columns) {
        refuse("needs the leading dimension of ", buffer.name, " to be at least its ", columns,
               " stored columns, but it is ", leading);
    }
    // By division, since the product may overflow.
    if (rows != 0 && columns != 0 &&
        (offset > buffer.len || columns > buffer.len - offset ||
         rows - 1 > (buffer.len - offset - columns) / leading)) {
        refuse("needs ", buffer.name, " to hold ", rows, " rows of ", columns, " that start ", leading,
               " apart, from element ", offset, " on, but its length is ", buffer.len);
    }
}

void ArgumentChecks::same_len(const Named& a, const Named& b) const {
    exists(a);
    exists(b);
    if (a.len != b.len) {
        refuse("needs buffers of one length, but ", a.name, " has ", a.len, " elements and ", b.name, " has ",
               b.len);
    }
}

void ArgumentChecks::apart(const Named& a, const Named& b) const {
    exists(a);
    exists(b);
    if (overlap(extent_of(a.memory), extent_of(b.memory))) {
        refuse("can't work in place, but ", a.name, " and ", b.name, " overlap; give ", a.name,
               " memory of its own");
    }
}

bool ArgumentChecks::same_or_apart(const Named& a, const Named& b) const {
    exists(a);
    exists(b);
    const Extent of_a = extent_of(a.memory);
    const Extent of_b = extent_of(b.memory);
    if (of_a != of_b && overlap(of_a, of_b)) {
        refuse("needs ", a.name, " and ", b.name,
               " to be the same memory or to share none, but they overlap in part");
    }
    return overlap(of_a, of_b);
}

void ArgumentChecks::finite(std::string_view name, float value) const {
    if (!std::isfinite(value)) {
        refuse("needs a finite ", name, ", but got ", value);
    }
}

void ArgumentChecks::can_compute(const ElementType& element, const Device& device) const {
    if (element.scalar == Scalar::f64 && !device.supports_double()) {
        lacks(device, "double precision");
    }
}

void ArgumentChecks::can_loop(std::size_t turns, std::string_view things, const Device& device) const {
    // The rest of its 65,535 are for the kernel's other loops.
    constexpr std::size_t most = 60000;
    if (turns > most && cuts_loops_short(device)) {
        lacks(device, "loops of more than " + std::to_string(most) + " turns, for " + std::to_string(turns) +
                          " " + std::string(things));
    }
}

void ArgumentChecks::lacks(const Device& device, std::string_view feature) const {
    std::ostringstream message;
    message << kernel_ << " needs " << feature << ", which device '" << device.name() << "' lacks";
    Unsupported error(message.str());
    error.locate(site_);
    throw std::move(error);
}

} // namespace oclpp::kernels
