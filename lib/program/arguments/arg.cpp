#include "base/builder_settings.hpp"
#include "base/check.hpp"

#include <oclpp/program/arg.hpp>

namespace oclpp::detail {

Arg::Arg() noexcept = default;
Arg::Arg(const Arg& other) = default;
Arg::Arg(Arg&& other) noexcept = default;
Arg& Arg::operator=(const Arg& other) = default;
Arg& Arg::operator=(Arg&& other) noexcept = default;
Arg::~Arg() = default;

void Arg::set_bytes(std::span<const std::byte> value) {
    bytes.assign(value.begin(), value.end());
}

const void* Arg::value() const noexcept {
    return type->element.size <= sizeof word ? static_cast<const void*>(&word) : bytes.data();
}

ArgGroup::ArgGroup(std::span<const Arg> args) {
    edit(state_).assign(args.begin(), args.end());
}

std::span<const Arg> ArgGroup::flattened() const noexcept {
    return state_ ? state_->value : std::span<const Arg>();
}

void ArgGroup::append(Arg arg) {
    constexpr std::size_t usual = 8;
    std::vector<Arg>& args = edit(state_);
    args.reserve(usual);
    args.push_back(std::move(arg));
}

void ArgGroup::append(const ArgGroup& group) {
    // A copy, since it may be this group.
    const ArgGroup added = group; // NOLINT(performance-unnecessary-copy-initialization)
    for (const Arg& arg : added.flattened()) {
        append(arg);
    }
}

} // namespace oclpp::detail
