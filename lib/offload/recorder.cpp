#include "base/immortal.hpp"
#include "offload/recording_kernel.hpp"
#include "program/arguments/arg_check.hpp"

#include <oclpp/program/arg_match.hpp>

#include <algorithm>
#include <charconv>
#include <ostream>

namespace oclpp {
namespace detail {

struct LaunchLog final : Shared {
    std::vector<offload::Launch> launches;
};

namespace {

/// The mutex guards their launches too.
struct LaunchLogs {
    std::mutex mutex;
    std::vector<LaunchLog*> live;
};

template <class Number>
std::string shortest(const Arg& arg) {
    Number value{};
    std::memcpy(&value, &arg.word, sizeof value);
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

/// Empty unless it is a scalar that the host can print.
std::string number_text(const Arg& arg) {
    const ElementType& type = arg.type->element;
    if (arg.type->kind != ArgKind::value || type.width != 1 || type.scalar == Scalar::f16 ||
        type.scalar == Scalar::other) {
        return {};
    }
    if (type.is_integer()) {
        return with_integer(type.scalar, [&]<class Integer>(Integer) { return shortest<Integer>(arg); });
    }
    return type.scalar == Scalar::f32 ? shortest<float>(arg) : shortest<double>(arg);
}

bool same_type(const ArgType& a, const ArgType& b) {
    return a.kind == b.kind && a.element == b.element;
}

} // namespace

void record(const offload::Launch& launch) {
    auto& all = immortal<LaunchLogs>();
    const std::scoped_lock lock(all.mutex);
    for (LaunchLog* log : all.live) {
        log->launches.push_back(launch);
    }
}

} // namespace detail

namespace offload {
using namespace detail;

std::string Argument::type_name() const {
    return describe(*arg_.type);
}

const Arg& Argument::of_type(const ArgType& type, Site site) const {
    if (!same_type(*arg_.type, type)) {
        throw Error(CL_INVALID_ARG_VALUE,
                    cat("the recorded argument is ", type_name(), ", not ", describe(type)), site);
    }
    return arg_;
}

Memory Argument::memory_of(const Arg& arg) {
    return Internals::make<Memory>(Ref<MemoryHead>(&memory_in(arg)), Queue());
}

bool Argument::equals(const Arg& other) const {
    const ArgType& type = *arg_.type;
    if (type.kind == ArgKind::value && needs_conversion(type.element, *other.type)) {
        return number_text(arg_) == number_text(other);
    }
    const bool is_large = type.kind == ArgKind::value && type.element.size > sizeof arg_.word;
    return same_type(type, *other.type) &&
           (type.kind == ArgKind::null || (is_large ? arg_.bytes == other.bytes : arg_.word == other.word));
}

std::string to_string(const Argument& argument) {
    const Arg& arg = argument.arg_;
    std::string text = cat(argument.name_, argument.name_.empty() ? "" : " = ", argument.type_name());
    if (arg.type->kind == ArgKind::buffer || arg.type->kind == ArgKind::local) {
        text += " of " +
                counted(arg.object ? memory_in(arg).bytes / arg.type->element.size : arg.word, "element");
    } else if (const std::string number = number_text(arg); !number.empty()) {
        text += ' ' + number;
    }
    return text;
}

const Argument& Launch::arg(const ParamKey& key, Site site) const {
    const auto found = std::ranges::find_if(args, [&](const Argument& given) {
        return key.by_name() ? !given.index() && given.name() == key.name() : given.index() == key.index();
    });
    if (found == args.end()) {
        throw Error(
            CL_INVALID_ARG_INDEX,
            cat("the launch was given no argument ",
                key.by_name() ? cat("by the name '", key.name(), '\'') : cat("at index ", key.index()), ": ",
                *this),
            site);
    }
    return *found;
}

std::string to_string(const Launch& launch) {
    std::vector<std::string> args;
    args.reserve(launch.args.size());
    for (const Argument& argument : launch.args) {
        args.push_back(to_string(argument));
    }
    std::string text = cat(launch.instance, '(', join(args, ", "), ')');
    for (const auto& [name, size] : {std::pair{"global_work_size", launch.global_work_size},
                                     {"groups", launch.groups},
                                     {"for_each", launch.for_each},
                                     {"local_work_size", launch.local_work_size},
                                     {"global_work_offset", launch.global_work_offset}}) {
        text += size.rank() != 0 ? cat(", ", name, ' ', size) : "";
    }
    return text;
}

std::ostream& operator<<(std::ostream& out, const Argument& argument) {
    return out << to_string(argument);
}

std::ostream& operator<<(std::ostream& out, const Launch& launch) {
    return out << to_string(launch);
}

Recorder::Recorder() : state_(make_ref<LaunchLog>()) {
    auto& all = immortal<LaunchLogs>();
    const std::scoped_lock lock(all.mutex);
    all.live.push_back(state_.get());
}

Recorder::~Recorder() {
    auto& all = immortal<LaunchLogs>();
    const std::scoped_lock lock(all.mutex);
    std::erase(all.live, state_.get());
}

std::vector<Launch> Recorder::launches() const {
    const std::scoped_lock lock(immortal<LaunchLogs>().mutex);
    return state_->launches;
}

void Recorder::clear() {
    // Declared first, so that their objects are released outside the lock.
    std::vector<Launch> old;
    const std::scoped_lock lock(immortal<LaunchLogs>().mutex);
    old.swap(state_->launches);
}

} // namespace offload
} // namespace oclpp
