#pragma once

#include "support/support.hpp"

#include <oclpp/kernels/tuning.hpp>

#include <cstring>
#include <limits>
#include <random>

namespace oclpp::test {

using kernels::Tuning;
using Sizes = std::vector<std::size_t>;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// The same on every run: integers of all the type's range, or floating-point numbers from -1 to 1.
template <class T>
std::vector<T> random_values(std::size_t count, std::uint64_t seed = 1) {
    std::mt19937_64 engine(seed + count);
    std::vector<T> values(count);
    for (T& value : values) {
        if constexpr (std::floating_point<T>) {
            value = static_cast<T>((static_cast<double>(engine() >> 11U) * 0x1p-52) - 1);
        } else {
            value = static_cast<T>(engine());
        }
    }
    return values;
}

/// The same, but floating-point numbers are small integers, whose sums are exact in any order.
template <class T>
std::vector<T> random_terms(std::size_t count, std::uint64_t seed = 1) {
    std::vector<T> values = random_values<T>(count, seed);
    if constexpr (std::floating_point<T>) {
        for (T& value : values) {
            value = static_cast<T>(static_cast<int>(value * 9));
        }
    }
    return values;
}

/// Checks that the two have the same bits, and names the first element that differs.
template <class T>
void check_same(const std::vector<T>& got, const std::vector<T>& expected, Site site = Site::current()) {
    INFO("called from ", std::string(site.file_name()), ":", site.line());
    REQUIRE(got.size() == expected.size());
    std::size_t equal = 0;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): NaN and -0 count
    while (equal < got.size() && std::memcmp(&got[equal], &expected[equal], sizeof(T)) == 0) {
        ++equal;
    }
    CHECK_MESSAGE(equal == got.size(), "got ", printed(got[equal]), ", expected ", printed(expected[equal]));
}

/// A buffer over host memory that starts one element after a multiple of 16 bytes.
template <class T>
struct Unaligned {
    Unaligned(const Queue& queue, const std::vector<T>& values) : host(values.size() + 16) {
        std::span<T> part(host);
        while (reinterpret_cast<std::uintptr_t>(part.data()) % 16 != sizeof(T)) {
            part = part.subspan(1);
        }
        std::ranges::copy(values, part.begin());
        buffer = Buffer<T>::builder().queue(queue).use_host_slice(part.first(values.size())).build();
    }

    std::vector<T> host;
    Buffer<T> buffer;
};

/// A sub-buffer between two margins that nothing may write.
template <class T>
struct Fenced {
    static constexpr T mark = 77;

    Fenced(const Queue& queue, std::vector<T> values) : margin(queue.device().mem_base_addr_align_bytes()) {
        values.insert(values.begin(), margin, mark);
        values.insert(values.end(), margin, mark);
        whole = Buffer<T>::from_slice(queue, values);
        buffer = whole.create_sub_buffer({}, margin, values.size() - (2 * margin));
    }

    /// The sub-buffer's contents. It checks the margins.
    [[nodiscard]] std::vector<T> read() const {
        const std::vector<T> all = whole.read_vec();
        const auto first = all.begin() + static_cast<std::ptrdiff_t>(margin);
        const auto last = all.end() - static_cast<std::ptrdiff_t>(margin);
        CHECK(std::count(all.begin(), first, mark) + std::count(last, all.end(), mark) == 2 * margin);
        return {first, last};
    }

    std::size_t margin;
    Buffer<T> whole;
    Buffer<T> buffer;
};

struct OnKernels : OnQueue {
    Device device = queue.device();
    /// Oclgrind runs a few million instructions a second.
    bool simulated = device.platform().backend() == Backend::oclgrind;
    /// llvmpipe ends a work-item's loops after 65,535 turns.
    bool cuts_loops_short =
        device.platform().backend() == Backend::rusticl && device.type() == DeviceType::cpu;

    /// Runs `body` with each tuning that the device has. `nvidia` is for the kernels that have such a path.
    template <class Body>
    void for_tunings(std::initializer_list<Tuning> wanted, Body body) const {
        const std::vector<Tuning> supported = kernels::supported_tunings(device);
        for (const Tuning tuning : wanted) {
            if (!skipped(std::ranges::count(supported, tuning) == 0, "Tuning::" + to_string(tuning))) {
                INFO("tuning ", to_string(tuning));
                body(tuning);
            }
        }
    }

    /// `always`, and then `also` on a real device.
    template <class T = std::size_t>
    [[nodiscard]] std::vector<T> cases(std::vector<T> always, const std::vector<T>& also) const {
        if (!simulated) {
            always.insert(always.end(), also.begin(), also.end());
        }
        return always;
    }

    template <class T>
    [[nodiscard]] bool lacks() const {
        return skipped(std::same_as<T, double> && !device.supports_double(), "double precision");
    }
};

/// Calls `body` with a zero of each Number.
template <class Body>
void for_numbers(Body body) {
    std::apply([&](auto... zeros) { (body(zeros), ...); },
               std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                          std::int64_t, std::uint64_t, float, double>());
}

} // namespace oclpp::test
