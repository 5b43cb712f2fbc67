#pragma once

#include <oclpp/program/kernel.hpp>

#include <algorithm>

namespace oclpp::kernels {

template <std::size_t Size>
struct KernelName {
    constexpr KernelName(const char (&name)[Size]) {
        std::copy_n(name, Size, text.begin());
    } // NOLINT(*-c-arrays)
    std::array<char, Size> text{};
};

template <auto Value>
using constant = std::integral_constant<decltype(Value), Value>;

Kernel build_instance(const std::string& name, const std::vector<std::string>& values, const Queue& queue,
                      Site site);

/// The kernel `Name`, with the parameters of its file set to these types and constants.
template <KernelName Name, class... Params>
Kernel instance(const Queue& queue, Site site) {
    [[maybe_unused]] const auto text = []<class Param>(Param param) {
        if constexpr (std::is_arithmetic_v<Param>) {
            return element_type<Param>().name();
        } else {
            return std::to_string(+param());
        }
    };
    return build_instance(Name.text.data(), {text(Params{})...}, queue, site);
}

} // namespace oclpp::kernels
