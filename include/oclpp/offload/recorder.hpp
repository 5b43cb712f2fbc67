#pragma once

#include <oclpp/program/kernel.hpp>

namespace oclpp {
namespace detail {

struct LaunchLog;

} // namespace detail

namespace offload {

class Argument;
/// "double 2.5", "Buffer<float> of 8 elements"
OCLPP_API std::string to_string(const Argument& argument);

/// An argument of a recorded launch. It keeps its object alive.
class OCLPP_API Argument {
public:
    /// The position that it was given at; none if it was given by name.
    [[nodiscard]] std::optional<std::size_t> index() const noexcept { return index_; }
    /// Empty unless it was given by name.
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// "double", "Buffer<float>"
    [[nodiscard]] std::string type_name() const;

    /// Throws Error unless it is a value of exactly this type.
    template <Element T>
    [[nodiscard]] T value(Site site = Site::current()) const {
        std::array<std::byte, sizeof(T)> bytes{};
        std::memcpy(bytes.data(), of_type(detail::ArgTraits<T>::type, site).value(), sizeof(T));
        return std::bit_cast<T>(bytes);
    }
    /// With no default queue. Throws Error unless it is a buffer of exactly this type.
    template <Element T>
    [[nodiscard]] Buffer<T> buffer(Site site = Site::current()) const {
        return detail::Internals::make<Buffer<T>>(
            memory_of(of_type(detail::ArgTraits<Buffer<T>>::type, site)));
    }

    /// Whether it is this very object, or a value of the same type and bytes. Integers compare by value.
    template <detail::SingleArg T>
    friend bool operator==(const Argument& argument, const T& expected) {
        return argument.equals(detail::make_arg(expected));
    }

private:
    friend detail::Internals;
    friend std::string to_string(const Argument& argument);
    Argument(std::optional<std::size_t> index, std::string name, detail::Arg arg)
        : index_(index), name_(std::move(name)), arg_(std::move(arg)) {}

    [[nodiscard]] const detail::Arg& of_type(const detail::ArgType& type, Site site) const;
    [[nodiscard]] static Memory memory_of(const detail::Arg& arg);
    [[nodiscard]] bool equals(const detail::Arg& other) const;

    std::optional<std::size_t> index_;
    std::string name_;
    detail::Arg arg_;
};

/// A launch that was made in test mode.
struct OCLPP_API Launch {
    /// By position or by name, as it was given: test mode has no signature to tell one from the other.
    /// Throws Error if there is none.
    [[nodiscard]] const Argument& arg(const ParamKey& key, Site site = Site::current()) const;

    /// "axpy"
    std::string kernel;
    /// "axpy<double, 16>"
    std::string instance;
    Queue queue;
    /// Those given by position in their order, then those given by name. Bound arguments are among them.
    std::vector<Argument> args;
    /// As they were given. Those that were not have no dimensions.
    Dims global_work_size;
    Dims groups;
    Dims for_each;
    Dims local_work_size;
    Dims global_work_offset;
};

/// "axpy<double, 16>(Buffer<double> of 8 elements, double 2.5), for_each 8"
OCLPP_API std::string to_string(const Launch& launch);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Argument& argument);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Launch& launch);

/// Collects the launches that any thread makes in test mode while it lives. A launch counts when it would
/// have reached the driver: one that waits on the host counts later, and one that is skipped never.
class OCLPP_API Recorder {
public:
    Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// Oldest first.
    [[nodiscard]] std::vector<Launch> launches() const;
    void clear();

private:
    detail::Ref<detail::LaunchLog> state_;
};

} // namespace offload
} // namespace oclpp
