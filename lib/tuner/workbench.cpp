#include "tuner/workbench.hpp"

#include "base/half_bits.hpp"
#include "program/launch/prepared_launch.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace oclpp::detail {
namespace {

/// The first number of `got` that is too far from `wanted`, in bytes. `Stored` is how a number lies in
/// memory.
template <class Stored>
std::optional<std::size_t> first_too_far(std::span<const std::byte> got, std::span<const std::byte> wanted,
                                         const ElementType& type, double tolerance) {
    const auto at = [](std::span<const std::byte> bytes, std::size_t offset) {
        Stored stored{};
        std::memcpy(&stored, &bytes[offset], sizeof stored);
        return stored;
    };
    const auto number = [](Stored stored) {
        if constexpr (sizeof stored == 2) {
            return double{half_value(stored)};
        } else {
            return static_cast<double>(stored);
        }
    };
    for (std::size_t offset = 0; offset + sizeof(Stored) <= got.size(); offset += sizeof(Stored)) {
        const Stored own = at(got, offset);
        const Stored other = at(wanted, offset);
        const double a = number(own);
        const double b = number(other);
        const bool is_padding = type.width == 3 && offset / sizeof(Stored) % 4 == 3;
        const bool is_near = std::isfinite(b) && std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b));
        if (!is_padding && !is_near && a != b && !(std::isnan(a) && std::isnan(b))) {
            return offset;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> first_mismatch(const std::vector<std::byte>& got,
                                          const std::vector<std::byte>& wanted, const ElementType& type,
                                          double tolerance) {
    if (std::memcmp(got.data(), wanted.data(), got.size()) == 0) {
        return std::nullopt;
    }
    switch (type.scalar) {
    case Scalar::f16: return first_too_far<std::uint16_t>(got, wanted, type, tolerance);
    case Scalar::f32: return first_too_far<float>(got, wanted, type, tolerance);
    case Scalar::f64: return first_too_far<double>(got, wanted, type, tolerance);
    default:
        for (std::size_t offset = 0; offset < got.size(); ++offset) {
            if (got[offset] != wanted[offset] &&
                (type.width != 3 || offset % type.size < type.size / 4 * 3)) {
                return offset;
            }
        }
        return std::nullopt;
    }
}

ElementType type_in(const MemoryState& memory, const Param& param, const Arg& arg) {
    if (memory.image) {
        const ChannelType channel = memory.image->format.type;
        const Scalar narrow = channel == ChannelType::float16 ? Scalar::f16 : Scalar::other;
        return {channel == ChannelType::float32 ? Scalar::f32 : narrow, 1, memory.image->pixel_bytes};
    }
    if (param.array_element.size != 0) {
        return param.array_element;
    }
    return param.type.size != 0 ? param.type : arg.type->element;
}

} // namespace

Workbench::Workbench(const TunerSpec& spec)
    : spec_(spec),
      queue_(
          Queue::builder().context(spec.queue.context()).device(spec.queue.device()).profiling().build({})) {
    // The user's earlier commands may be unordered, or raw.
    spec.queue.finish(WaitMode::driver, {});
}

Workbench::~Workbench() {
    reporting([this] { restore(); });
}

Buffer<std::byte> Workbench::copy_of(const Memory& memory) const {
    Buffer<std::byte> copy = Buffer<std::byte>::with_capacity(queue_, memory.size_bytes(), {});
    // Whatever is unwritten in the user's memory is no finding of checked mode's.
    if (const std::unique_ptr<Poisoned>& poisoned = memory_of(memory).tracker->poisoned) {
        poisoned->granule = 0;
    }
    if (memory_of(memory).image) {
        Internals::make<Image<>>(memory).copy_to_buffer(copy).queue(queue_).enq({});
    } else {
        Internals::make<Buffer<std::byte>>(memory).copy(copy).queue(queue_).enq({});
    }
    return copy;
}

void Workbench::find_outputs(const KernelCmd& command) {
    const OperationPtr run = prepare(*Internals::state(command), {});
    const std::optional<PreparedLaunch> launch = as_launch(*run);
    if (!launch) {
        refuse(CL_INVALID_GLOBAL_WORK_SIZE, "the launch has no work-items");
    }
    outputs_.clear();
    for (std::size_t index = 0; index < launch->args.size(); ++index) {
        MemoryState* const memory = launch->memory(index);
        if (memory != nullptr && launch->driver_args[index].use.writes && !memory->svm) {
            const Param& param = launch->kernel.signature.params[index];
            outputs_.push_back({to_memory(Ref<MemoryState>(memory), {}), index, param.name,
                                type_in(*memory, param, launch->args[index])});
        }
    }
    if (std::ranges::count(launch->uses, true, &Use::writes) != std::ssize(outputs_)) {
        throw Refusal(
            "the tuner cannot restore shared virtual memory that a kernel may write; tune on a Buffer");
    }
    for (const Output& output : outputs_) {
        if (std::ranges::count(originals_, output.memory, &decltype(originals_)::value_type::first) == 0) {
            originals_.emplace_back(output.memory, copy_of(output.memory));
        }
    }
}

void Workbench::restore() {
    for (const Output& output : std::exchange(outputs_, {})) {
        const Buffer<std::byte>& original =
            std::ranges::find(originals_, output.memory, &decltype(originals_)::value_type::first)->second;
        if (memory_of(output.memory).image) {
            Internals::make<Image<>>(output.memory).copy_from_buffer(original).queue(queue_).enq({});
        } else {
            original.copy(Internals::make<Buffer<std::byte>>(output.memory)).queue(queue_).enq({});
        }
    }
    queue_.finish(WaitMode::driver, {});
    // Memory that only this holds any longer was a variant's own.
    std::erase_if(originals_, [](const auto& entry) { return memory_of(entry.first).is_unique(); });
}

double Workbench::run(const KernelCmd& command) {
    restore();
    const Event done;
    const KernelCmd timed = KernelCmd(command).queue(queue_).enew(done);
    find_outputs(timed);
    queue_.finish({});
    const auto start = std::chrono::steady_clock::now();
    timed.enq({});
    const std::chrono::duration<double> on_device = done.duration({});
    const std::chrono::duration<double> on_host = std::chrono::steady_clock::now() - start;
    // No kernel is so fast. A driver that says so has no clock, as rusticl 22.3 has none.
    return (on_device < std::chrono::nanoseconds(100) ? on_host : on_device).count();
}

std::string Workbench::mismatch() {
    const bool is_first = !reference_;
    auto& reference = is_first ? reference_.emplace() : *reference_;
    bool has_compared = is_first || reference.empty();
    for (const Output& output : outputs_) {
        std::vector<std::byte> got = copy_of(output.memory).read_vec({}, {});
        const auto wanted =
            std::ranges::find_if(reference, [&](const auto& entry) { return entry.first == output.index; });
        if (is_first) {
            reference.emplace_back(output.index, std::move(got));
        } else if (wanted != reference.end() && wanted->second.size() == got.size()) {
            has_compared = true;
            if (const auto offset = first_mismatch(got, wanted->second, output.type, spec_.tolerance)) {
                return cat("element ", *offset / output.type.size, " of argument ", output.index, " '",
                           output.name, "' differs from the first variant's");
            }
        }
    }
    return has_compared ? ""
                        : "it has no output of the size that the first variant's has; give the tuner a check";
}

} // namespace oclpp::detail
