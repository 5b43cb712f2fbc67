#pragma once

#include <oclpp/base/element.hpp>
#include <oclpp/base/flags.hpp>
#include <oclpp/runtime/queue.hpp>

namespace oclpp {

/// The queries of `mem_info`, each with the type that it gives.
enum class MemInfo : std::uint8_t {
    type,                 ///< `cl_mem_object_type`
    flags,                ///< `MemFlags`
    size,                 ///< `std::size_t`, in bytes as OpenCL reports it
    host_ptr,             ///< `void*`
    map_count,            ///< `cl_uint`
    reference_count,      ///< `cl_uint`
    context,              ///< `Context`
    associated_memobject, ///< `cl_mem`: a sub-buffer's root or the buffer under an image, else null
    offset,               ///< `std::size_t`, in bytes as OpenCL reports it
};

/// The answer to a query that was chosen at run time.
struct MemInfoValue {
    MemInfo kind;
    /// The one that fits `kind` is set.
    std::uint64_t number = 0;
    MemFlags flags{};
    void* pointer = nullptr;
    Context context = {};
};

OCLPP_API std::ostream& operator<<(std::ostream& out, const MemInfoValue& info);

namespace detail {

struct MemoryState;

/// The part of a memory object's state that inline code reads.
struct MemoryHead : Numbered {
    std::size_t bytes = 0;
};

} // namespace detail

/// What all memory objects have, whatever their element type.
class OCLPP_API Memory {
public:
    /// 0 for an empty handle.
    [[nodiscard]] std::size_t size_bytes() const noexcept { return state_ ? state_->bytes : 0; }
    [[nodiscard]] MemFlags flags() const;
    [[nodiscard]] Context context() const;
    /// The queue of commands that name none; an empty Queue if there is none. Each handle has its own.
    [[nodiscard]] const Queue& default_queue() const noexcept { return default_queue_; }

    [[nodiscard]] MemInfoValue mem_info(MemInfo kind) const;
    template <MemInfo Kind>
    [[nodiscard]] auto mem_info() const {
        const MemInfoValue value = mem_info(Kind);
        if constexpr (Kind == MemInfo::flags) {
            return value.flags;
        } else if constexpr (Kind == MemInfo::context) {
            return value.context;
        } else if constexpr (Kind == MemInfo::host_ptr) {
            return value.pointer;
        } else if constexpr (Kind == MemInfo::associated_memobject) {
            return static_cast<cl_mem>(value.pointer);
        } else if constexpr (Kind == MemInfo::size || Kind == MemInfo::offset) {
            return static_cast<std::size_t>(value.number);
        } else {
            return static_cast<cl_uint>(value.number);
        }
    }

    /// Null for an empty handle, and for length zero, which OpenCL has no object for.
    [[nodiscard]] cl_mem handle() const noexcept;
    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    friend bool operator==(const Memory& a, const Memory& b) noexcept { return a.state_ == b.state_; }

protected:
    Memory() = default;
    Memory(detail::Ref<detail::MemoryHead> state, Queue queue)
        : state_(std::move(state)), default_queue_(std::move(queue)) {}

private:
    friend detail::Internals;
    template <class>
    friend class DefaultQueueSetter;

    void change_default_queue(Queue queue, Site site);

    detail::Ref<detail::MemoryHead> state_;
    Queue default_queue_;
};

template <class Derived>
class DefaultQueueSetter {
public:
    /// Changes this handle alone; an empty Queue removes the default.
    Derived& set_default_queue(Queue queue, Site site = Site::current()) & {
        auto& self = static_cast<Derived&>(*this);
        static_cast<Memory&>(self).change_default_queue(std::move(queue), site);
        return self;
    }
    [[nodiscard]] Derived set_default_queue(Queue queue, Site site = Site::current()) && {
        return std::move(set_default_queue(std::move(queue), site));
    }
};

namespace detail {

/// Wraps a foreign buffer. Throws Error if it is no whole number of elements.
OCLPP_API Memory wrap_buffer(Handle<cl_mem> handle, const ElementType& element);
/// Throws Error unless the buffer can be seen as elements of this type.
OCLPP_API void check_view(const Memory& buffer, const ElementType& element, std::size_t alignment, Site site);
OCLPP_API bool is_sub_buffer(const Memory& buffer);
OCLPP_API std::ostream& print_buffer(std::ostream& out, const Memory& buffer, const ElementType& element);

} // namespace detail
} // namespace oclpp
