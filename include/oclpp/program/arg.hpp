#pragma once

#include <oclpp/memory/buffer.hpp>

#include <cstring>
#include <new>

namespace oclpp {
namespace detail {

/// A copy of one would be other memory.
template <class T>
inline constexpr bool is_svm_vector = false;

} // namespace detail

/// An argument for a `local T*` parameter: room for `len` elements in each work-group.
template <Element T>
struct Local {
    explicit Local(std::size_t elements) : len(elements) {}
    std::size_t len;
};

/// Made by `unchecked`.
template <class T>
struct Unchecked {
    T value;
};

/// Passes `argument` as it is, with no comparison to the kernel's signature. A `std::span<const std::byte>`
/// is a value of that many bytes.
template <class T>
    requires(!detail::is_svm_vector<T>)
[[nodiscard]] Unchecked<T> unchecked(T argument) {
    return {std::move(argument)};
}

namespace detail {

enum class ArgKind : std::uint8_t {
    value,
    local,
    null,
    buffer,
    image,
    sampler,
    svm_buffer,
    svm_address,
    svm_arena
};

constexpr bool holds_object(ArgKind kind) noexcept {
    return kind >= ArgKind::buffer;
}
constexpr bool is_svm(ArgKind kind) noexcept {
    return kind >= ArgKind::svm_buffer;
}

/// All that the C++ type of an argument says.
struct ArgType {
    ArgKind kind = ArgKind::value;
    ElementType element = {};
    /// `cl_float3` is a typedef of `cl_float4`, so such a type stands for both.
    bool three_or_four = false;
    bool unchecked = false;
    /// What an ArgSet said of memory.
    std::optional<Access> access = {};
};

/// One argument, holding what it refers to.
struct OCLPP_API Arg {
    // Out of line, so that users' files don't each compile them.
    Arg() noexcept;
    Arg(const Arg& other);
    Arg(Arg&& other) noexcept;
    Arg& operator=(const Arg& other);
    Arg& operator=(Arg&& other) noexcept;
    ~Arg();

    void set_bytes(std::span<const std::byte> value);
    /// The value's bytes, wherever they are kept.
    [[nodiscard]] const void* value() const noexcept;

    /// Null if there is no argument here.
    const ArgType* type = nullptr;
    /// A value of up to 8 bytes, an object's serial number, an address, or the number of local elements.
    std::uint64_t word = 0;
    Ref<Numbered> object;
    /// A larger value.
    std::vector<std::byte> bytes;
};

template <class T>
OCLPP_INLINE std::uint64_t to_word(const T& value) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const void*>(&value), sizeof(T));
    return word;
}

template <Element T>
constexpr ArgType arg_type_for(ArgKind kind) {
    return {.kind = kind,
            .element = element_type<T>(),
            .three_or_four = ClVector<T> && element_type<T>().width == 4};
}

OCLPP_INLINE bool set_word(Arg& arg, std::uint64_t word) {
    return std::exchange(arg.word, word) != word;
}

/// `store` fills an Arg that holds no object, and says whether it now differs from what it last was.
template <class T>
struct ArgTraits;

template <class T>
concept SingleArg = requires { ArgTraits<T>::type; };

template <class T>
inline constexpr bool is_wrapper = false;
template <class T>
inline constexpr bool is_wrapper<Local<T>> = true;
template <class T>
inline constexpr bool is_wrapper<Unchecked<T>> = true;

// A view would be trivially copyable, but its pointer means nothing to a device.
template <Element T>
    requires(!is_wrapper<T> && !std::ranges::enable_borrowed_range<T>)
struct ArgTraits<T> {
    static constexpr ArgType type = arg_type_for<T>(ArgKind::value);

    OCLPP_INLINE static bool store(Arg& arg, const T& value) {
        if constexpr (sizeof(T) <= sizeof(arg.word)) {
            return set_word(arg, to_word(value));
        } else {
            arg.set_bytes(bytes_of(value));
            return true;
        }
    }
};

struct ObjectArg {
    template <class Object>
    OCLPP_INLINE static bool store(Arg& arg, const Object& object) {
        const Numbered* head = Internals::state(object).get();
        // Constructed over the empty one, which spares the launch a test for each buffer.
        new (&arg.object) Ref<Numbered>(Internals::state(object));
        if (head == nullptr || arg.word != head->serial) [[unlikely]] {
            arg.word = head != nullptr ? head->serial : 0;
            return true;
        }
        return false;
    }
};

template <class T>
struct ArgTraits<Buffer<T>> : ObjectArg {
    static constexpr ArgType type = arg_type_for<T>(ArgKind::buffer);
};

template <class T>
struct ArgTraits<Local<T>> {
    static constexpr ArgType type = arg_type_for<T>(ArgKind::local);
    OCLPP_INLINE static bool store(Arg& arg, const Local<T>& local) { return set_word(arg, local.len); }
};

template <>
struct ArgTraits<std::nullptr_t> {
    static constexpr ArgType type{.kind = ArgKind::null};
    OCLPP_INLINE static bool store(Arg& /*arg*/, std::nullptr_t) { return false; }
};

template <SingleArg T>
struct ArgTraits<Unchecked<T>> {
    static constexpr ArgType type{
        .kind = ArgTraits<T>::type.kind, .element = ArgTraits<T>::type.element, .unchecked = true};
    OCLPP_INLINE static bool store(Arg& arg, const Unchecked<T>& wrapped) {
        return ArgTraits<T>::store(arg, wrapped.value);
    }
};

template <>
struct ArgTraits<Unchecked<std::span<const std::byte>>> {
    /// The size says that the value is in `Arg::bytes`.
    static constexpr ArgType type{.element = {.size = std::dynamic_extent}, .unchecked = true};
    static bool store(Arg& arg, const Unchecked<std::span<const std::byte>>& wrapped) {
        arg.set_bytes(wrapped.value);
        return true;
    }
};

template <SingleArg T>
Arg make_arg(const T& value) {
    Arg arg;
    arg.type = &ArgTraits<T>::type;
    ArgTraits<T>::store(arg, value);
    return arg;
}

/// Several arguments in one object: an ArgSet, or lent data.
class OCLPP_API ArgGroup {
public:
    ArgGroup() = default;
    explicit ArgGroup(std::span<const Arg> args);

    [[nodiscard]] std::span<const Arg> flattened() const noexcept;

protected:
    void append(Arg arg);
    void append(const ArgGroup& group);

    /// Shared with copies until either changes.
    Boxed<std::vector<Arg>> state_;
};

/// An argument as an Arg, or a group as it is.
template <class T>
decltype(auto) untyped(const T& argument) {
    if constexpr (SingleArg<T>) {
        return make_arg(argument);
    } else {
        return static_cast<const ArgGroup&>(argument);
    }
}

/// A group that anyone may add to.
struct ArgList : ArgGroup {
    using ArgGroup::append;
};

} // namespace detail

/// What can be given to a kernel: a value of an Element type, a Buffer, `nullptr` for a null buffer, Local,
/// an Image, a Sampler, an SvmBuffer, an SvmVector, an `svm_pointer`, any of these but an SvmVector through
/// `unchecked`, an ArgSet, or lent data.
template <class T>
concept KernelArg = detail::SingleArg<T> || std::derived_from<T, detail::ArgGroup>;

/// Names a kernel's parameter: by its index, or by the name that it has in the kernel's source.
class ParamKey {
public:
    template <std::integral Index>
    OCLPP_INLINE ParamKey(Index index) : index_(static_cast<std::size_t>(index)) {}
    template <std::convertible_to<std::string_view> Name>
    OCLPP_INLINE ParamKey(const Name& name) : name_(name), by_name_(true) {}

    [[nodiscard]] bool by_name() const noexcept { return by_name_; }
    [[nodiscard]] std::string_view name() const noexcept { return name_; }
    [[nodiscard]] std::size_t index() const noexcept { return index_; }

private:
    std::string_view name_;
    std::size_t index_ = 0;
    bool by_name_ = false;
};

} // namespace oclpp
