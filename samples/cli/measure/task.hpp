#pragma once

#include "measure/sample.hpp"

#include <algorithm>
#include <functional>
#include <sstream>

namespace oclpp::measure {

template <class... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream out;
    (out << ... << parts);
    return out.str();
}

/// A generator whose numbers are the same on every machine.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint32_t word() {
        state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
        return static_cast<std::uint32_t>(state_ >> 32U);
    }
    /// In [-1, 1).
    float fraction() { return (static_cast<float>(word() >> 8U) / 8388608.0F) - 1; }
    /// An integer from -4 to 4. Sums and products of these are exact in any order.
    float term() { return static_cast<float>(word() % 9) - 4; }

private:
    std::uint64_t state_;
};

/// A request that has been checked against its sample, and the memory that it has taken so far.
class Task {
public:
    /// Throws std::invalid_argument for a name, a type or a combination that the sample doesn't take.
    Task(const Sample& sample, Queue queue, const Request& request);

    [[nodiscard]] const Queue& queue() const { return queue_; }
    [[nodiscard]] bool generates() const { return request_.inputs.empty(); }
    /// Nothing if the input was not given.
    [[nodiscard]] std::optional<Data> given(const std::string& name) const;

    /// The request's `n`, else the usual size for the device, halved until a few arrays of `rank` such axes
    /// and numbers of four bytes fit.
    [[nodiscard]] std::size_t size(std::size_t on_cpu, std::size_t on_gpu, int rank = 1) const;

    /// Settings. Each throws std::invalid_argument if the text is no such thing.
    [[nodiscard]] float number(std::string_view name) const;
    [[nodiscard]] std::uint32_t count(std::string_view name) const;
    /// The position in `choices`.
    [[nodiscard]] std::size_t choice(std::string_view name,
                                     const std::vector<std::string_view>& choices) const;

    /// Allocates a buffer with undefined contents. Throws Error if the device has no room.
    [[nodiscard]] Data allocate(Scalar scalar, const Shape& shape);
    [[nodiscard]] Data alike(const Data& data) { return allocate(data.scalar, data.shape); }
    /// Counts memory that is taken in another way. Throws Error if the device has no room.
    void reserve(std::size_t bytes);

    /// The input if it was given, else numbers from `next(random)`.
    template <class Next>
    [[nodiscard]] Data input(const std::string& name, const Shape& shape, Next next) {
        if (std::optional<Data> data = given(name)) {
            return *data;
        }
        using T = std::invoke_result_t<Next&, Random&>;
        Data data = allocate(element_type<T>().scalar, shape);
        Random random(++seed_);
        for (T& value : data.bytes.as<T>().map().write().enq()) {
            value = std::invoke(next, random);
        }
        return data;
    }

    /// Throws std::invalid_argument, starting with the sample's name.
    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        throw std::invalid_argument(text(sample_.name, ' ', parts...));
    }

private:
    void check_input(const std::string& name, const Data& data) const;
    [[nodiscard]] std::string setting(std::string_view name) const;

    const Sample& sample_;
    Queue queue_;
    const Request& request_;
    std::size_t reserved_ = 0;
    std::uint64_t seed_ = 0;
};

/// How many numbers there are.
std::size_t len_of(const Data& data);
/// "480 x 640"
std::string shape_text(const Shape& shape);

/// The numbers, for the host to read. Nothing may write them while this lives.
template <class T>
MemMap<const T> view(const Data& data) {
    return data.bytes.as<T>().map().read().enq();
}

template <class T>
Data upload(const Queue& queue, Shape shape, const std::vector<T>& values) {
    return {element_type<T>().scalar, std::move(shape),
            Buffer<T>::from_slice(queue, values).template as<std::byte>()};
}

/// Some element types, one of which is chosen at run time.
template <class... Types>
struct TypeList {
    static std::vector<Scalar> scalars() { return {element_type<Types>().scalar...}; }

    /// Gives `body(T())` for the type that `scalar` stands for.
    template <class Body>
    static auto with(Scalar scalar, Body body) {
        std::common_type_t<std::invoke_result_t<Body, Types>...> result;
        ((element_type<Types>().scalar == scalar ? void(result = body(Types())) : void()), ...);
        return result;
    }
};

using Numbers = TypeList<float, double, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                         std::uint32_t, std::int64_t, std::uint64_t>;

} // namespace oclpp::measure
