#pragma once

// What the kernels require of their arguments. Each function throws Error, located at the user's call.

#include <oclpp/memory/buffer.hpp>

#include <sstream>

namespace oclpp::kernels {

/// A buffer with its parameter's name.
struct Named {
    template <class T>
    Named(std::string_view as, const Buffer<T>& buffer) : name(as), memory(buffer), len(buffer.len()) {}

    Named(std::string_view as, const Memory& untyped, std::size_t elements)
        : name(as), memory(untyped), len(elements) {}

    std::string_view name;
    const Memory& memory;
    std::size_t len;
};

class ArgumentChecks {
public:
    /// `kernel` starts each message.
    ArgumentChecks(std::string_view kernel, Site site) : kernel_(kernel), site_(site) {}

    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        std::ostringstream message;
        ((message << kernel_ << ' ') << ... << parts);
        throw Error(CL_INVALID_VALUE, message.str(), site_);
    }

    /// That it is no empty handle. The other checks of buffers include this.
    void exists(const Named& buffer) const;
    void has_len(const Named& buffer, std::size_t len) const;
    void has_index(const Named& buffer, std::size_t index) const;
    void is_matrix(const Named& buffer, std::size_t rows, std::size_t columns) const;
    /// That the rows, which start `leading` apart from `offset` on, neither overlap nor pass the buffer's
    /// end.
    void holds_matrix(const Named& buffer, std::size_t rows, std::size_t columns, std::size_t leading,
                      std::size_t offset) const;
    void same_len(const Named& a, const Named& b) const;
    /// That they share no memory, as views, sub-buffers or buffers over the same host memory.
    void apart(const Named& a, const Named& b) const;
    /// That they are exactly the same memory, or share none. It gives true for the first.
    bool same_or_apart(const Named& a, const Named& b) const; // NOLINT(*-nodiscard)
    void finite(std::string_view name, float value) const;
    /// Throws Unsupported if `element` is `double` and the device has none.
    void can_compute(const ElementType& element, const Device& device) const;
    /// Throws Unsupported if the device would cut short a work-item's loop over so many `things`.
    void can_loop(std::size_t turns, std::string_view things, const Device& device) const;
    /// Throws Unsupported.
    [[noreturn]] void lacks(const Device& device, std::string_view feature) const;

private:
    std::string_view kernel_;
    Site site_;
};

} // namespace oclpp::kernels
