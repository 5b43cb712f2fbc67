#include "program/arguments/arg_check.hpp"

#include "memory/image/sampler_state.hpp"
#include "program/launch/svm_launch.hpp"
#include "runtime/device_query.hpp"

#include <oclpp/program/arg_match.hpp>
#include <oclpp/program/arg_set.hpp>

#include <algorithm>
#include <limits>

namespace oclpp::detail {
namespace {

/// The type that OpenCL C has for an image.
std::string type_name_of(const ImageShape& shape) {
    return cat(shape.kind, shape.format.order == ChannelOrder::depth ? "_depth_t" : "_t");
}

/// `wanted`, but signed or unsigned as `given` is, if both are integers or vectors of them.
ElementType with_sign_of(const ElementType& given, ElementType wanted) {
    if (given.scalar <= Scalar::u64 && wanted.scalar <= Scalar::u64) {
        // In Scalar, each signed type stands just before its unsigned twin.
        wanted.scalar = static_cast<Scalar>((static_cast<unsigned>(wanted.scalar) & ~1U) |
                                            (static_cast<unsigned>(given.scalar) & 1U));
    }
    return wanted;
}

class ArgChecker {
public:
    ArgChecker(const Signature& kernel, std::size_t index, const Arg& arg)
        : kernel_(kernel), index_(index), param_(kernel.params[index]), arg_(arg), type_(*arg.type),
          wanted_(kernel.lacks_signs ? with_sign_of(type_.element, param_.type) : param_.type) {}

    DriverArg run(const ContextState& context) const {
        if (!arg_fits(param_.kind, wanted_, type_) &&
            (param_.array_element.size == 0 || !arg_fits(param_.kind, param_.array_element, type_))) {
            mismatch();
        }
        if (needs_conversion(wanted_, type_)) {
            return converted_integer();
        }
        switch (type_.kind) {
        case ArgKind::value: return value();
        case ArgKind::local: return local();
        case ArgKind::buffer: return buffer(context);
        case ArgKind::image: return image(context);
        case ArgKind::sampler: return sampler(context);
        case ArgKind::null: return handle(nullptr);
        default: return svm(context);
        }
    }

private:
    template <class... Parts>
    [[noreturn]] void fail(cl_int status, const Parts&... parts) const {
        throw ArgError(status, cat(arg_prefix(kernel_, index_), parts...));
    }

    [[noreturn]] void mismatch() const {
        std::string expected = param_.declared_type();
        std::string size;
        if (param_.checked() == Checked::size) {
            expected += cat(" (", counted(param_.type.size, "byte"), ')');
        } else if (param_.checked() == Checked::type && param_.type.name() != param_.type_name) {
            expected += cat(" (", param_.type.name(), ')');
            if (type_.element.size != 0 && type_.element.size != param_.type.size) {
                size = cat("; ", param_.type_name, " has another size (", counted(param_.type.size, "byte"),
                           ')');
            }
        }
        fail(CL_INVALID_ARG_VALUE, "expected ", expected, ", got ", describe(type_), size);
    }

    [[nodiscard]] DriverArg converted_integer() const {
        DriverArg result;
        result.size = param_.type.size;
        result.in_word = true;
        if constexpr (std::endian::native == std::endian::little) {
            result.converts_plainly_below = std::uint64_t{1}
                                            << ((8 * std::min(result.size, type_.element.size)) - 1);
        }
        with_integer(type_.element.scalar, [&](auto given) {
            std::memcpy(&given, &arg_.word, sizeof given);
            with_integer(wanted_.scalar, [&]<class Wanted>(Wanted wanted) {
                if (!std::in_range<Wanted>(given)) {
                    fail(CL_INVALID_ARG_VALUE, "expected ", param_.type_name, ", whose range does not hold ",
                         +given);
                }
                wanted =
                    static_cast<Wanted>(given); // NOLINT(bugprone-signed-char-misuse): a number, in range
                std::memcpy(&result.word, &wanted, sizeof wanted);
            });
        });
        return result;
    }

    [[nodiscard]] DriverArg value() const {
        const bool small = type_.element.size <= sizeof arg_.word;
        return {.size = small ? type_.element.size : arg_.bytes.size(),
                .in_word = small,
                .word = arg_.word,
                .elsewhere = arg_.bytes.data(),
                .takes_any_value = type_.element.size != std::dynamic_extent,
                .use = {}};
    }

    [[nodiscard]] DriverArg local() const {
        // OpenCL has no local argument of size zero.
        DriverArg result;
        result.size = checked_multiply(std::max<std::uint64_t>(arg_.word, 1), type_.element.size,
                                       "the size of local memory");
        return result;
    }

    static DriverArg handle(const void* raw) {
        DriverArg result;
        result.size = sizeof(cl_mem);
        result.in_word = true;
        std::memcpy(&result.word, static_cast<const void*>(&raw), sizeof(cl_mem));
        return result;
    }

    template <class State>
    [[nodiscard]] const State& object(const ContextState& context, std::string_view type,
                                      std::string_view remedy = {}) const {
        if (!arg_.object) {
            fail(State::invalid_status, "the ", type, " is an empty handle; build it first", remedy);
        }
        const auto& state = static_cast<const State&>(*arg_.object);
        if (state.context.get() != &context) {
            fail(CL_INVALID_CONTEXT, "the ", lowered(type),
                 " and the kernel belong to different contexts; make both from one Context");
        }
        return state;
    }

    [[nodiscard]] Use use_of(const MemoryState& memory) const {
        const bool read_only = type_.access == Access::read_only;
        if (read_only && param_.kind != ParamKind::unknown && !param_.is_const) {
            fail(CL_INVALID_ARG_VALUE, "the argument is read-only, but the kernel may write through ",
                 param_.declared_type(), "; make the parameter ", memory.image ? "read_only" : "const",
                 ", or give write access");
        }
        const bool writes = !param_.is_const && !read_only && !has_any(memory.flags, MemFlags::read_only);
        const bool reads = !writes || !(param_.is_write_only || type_.access == Access::write_only ||
                                        has_any(memory.flags, MemFlags::write_only));
        return memory.bytes != 0 ? memory.use_by_kernel(reads, writes) : Use();
    }

    /// A kernel may use instructions that fault on memory with less alignment than its type has.
    void check_alignment(const void* address) const {
        const std::size_t of_struct = index_ < kernel_.alignments.size() ? kernel_.alignments[index_] : 0;
        const std::size_t needed = param_.type.scalar != Scalar::other ? param_.type.size : of_struct;
        if (needed != 0 && reinterpret_cast<std::uintptr_t>(address) % needed != 0) {
            fail(CL_INVALID_ARG_VALUE, param_.declared_type(), " needs memory that is aligned to ", needed,
                 " bytes, and the host memory that it was given is not; declare the host's type alignas(",
                 needed, "), or copy the data to a buffer of its own");
        }
    }

    [[nodiscard]] DriverArg buffer(const ContextState& context) const {
        const auto& memory = object<MemoryState>(context, "Buffer", ", or pass nullptr for a null buffer");
        // Any other device works on a copy.
        if (memory.host_pointer != nullptr && memory.bytes != 0 &&
            std::ranges::any_of(context.devices, &DeviceFacts::shares_host_memory)) {
            check_alignment(memory.host_pointer);
        }
        DriverArg result = handle(memory.handle.get());
        result.admitted_in = param_.is_const ? &MemoryState::readable_in : &MemoryState::usable_in;
        result.use = use_of(memory);
        return result;
    }

    [[nodiscard]] DriverArg image(const ContextState& context) const {
        const auto& memory = object<MemoryState>(context, "Image");
        if (!type_.unchecked && param_.kind == ParamKind::image) {
            const std::string given = type_name_of(memory.image.value_or(ImageLayout()));
            if (is_image_type_name(param_.type_name) && param_.type_name != given) {
                fail(CL_INVALID_ARG_VALUE, "expected ", param_.declared_type(), ", got an ", given);
            }
            const bool write_only =
                has_any(memory.flags, MemFlags::write_only) || type_.access == Access::write_only;
            if ((has_any(memory.flags, MemFlags::read_only) && !param_.is_const) ||
                (write_only && !param_.is_write_only)) {
                fail(CL_INVALID_ARG_VALUE, "expected ", param_.declared_type(), ", got an image that is ",
                     write_only ? "write_only" : "read_only");
            }
        }
        DriverArg result = handle(memory.handle.get());
        result.use = use_of(memory);
        if (const DeviceFacts& facts = context.devices.front();
            result.use.writes && memory.parent && facts.quirks.cannot_write_buffer_images) {
            refuse_feature(facts.device,
                           "kernels that write an image over a buffer; write the buffer itself");
        }
        return result;
    }

    [[nodiscard]] DriverArg sampler(const ContextState& context) const {
        const DeviceFacts& facts = context.devices.front();
        if (param_.kind == ParamKind::sampler && param_.type_name != "sampler_t" &&
            facts.quirks.needs_sampler_t_by_name) {
            refuse_feature(facts.device, "sampler parameters of a typedef, such as '", param_,
                           "'; write sampler_t");
        }
        return handle(object<SamplerState>(context, "Sampler").handle.get());
    }

    [[nodiscard]] DriverArg svm(const ContextState& context) const {
        const MemoryState* memory =
            checked_svm(arg_, context, [this] { return arg_prefix(kernel_, index_); });
        DriverArg result;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it was one
        const auto* const given = reinterpret_cast<const void*>(arg_.word);
        result.elsewhere = type_.kind == ArgKind::svm_address ? given : memory->svm_at(0);
        if (result.elsewhere == nullptr) {
            return handle(nullptr);
        }
        check_alignment(result.elsewhere);
        result.is_address = true;
        result.use = memory != nullptr ? use_of(*memory) : Use();
        return result;
    }

    const Signature& kernel_;
    std::size_t index_;
    const Param& param_;
    const Arg& arg_;
    const ArgType& type_;
    ElementType wanted_;
};

} // namespace

std::string describe(const ArgType& type) {
    switch (type.kind) {
    case ArgKind::buffer: return cat("Buffer<", type.element.name(), '>');
    case ArgKind::local: return cat("Local<", type.element.name(), '>');
    case ArgKind::null: return "nullptr";
    case ArgKind::image: return "an Image";
    case ArgKind::sampler: return "a Sampler";
    case ArgKind::svm_buffer: return cat("SvmBuffer<", type.element.name(), '>');
    case ArgKind::svm_address: return cat("shared virtual memory of ", type.element.name());
    default: return type.element.name();
    }
}

DriverArg check_arg(const Signature& kernel, std::size_t index, const Arg& arg, const ContextState& context) {
    return ArgChecker(kernel, index, arg).run(context);
}

std::size_t param_index(const Signature& kernel, const ParamKey& key) {
    if (!key.by_name()) {
        if (key.index() >= kernel.params.size()) {
            throw ArgError(CL_INVALID_ARG_INDEX,
                           cat("kernel '", kernel.name, "' takes ", counted(kernel.params.size(), "argument"),
                               ", so none at index ", key.index(), ": ", kernel));
        }
        return key.index();
    }
    if (!kernel.params.empty() && kernel.params.front().kind == ParamKind::unknown) {
        throw Unsupported(cat("the driver gives no signature for kernel '", kernel.name, "', so '",
                              key.name(), "' cannot be set by name; use its index"));
    }
    const auto found = std::ranges::find(kernel.params, key.name(), &Param::name);
    if (found == kernel.params.end()) {
        throw ArgError(CL_INVALID_ARG_INDEX,
                       cat("kernel '", kernel.name, "' has no argument '", key.name(), "': ", kernel));
    }
    return static_cast<std::size_t>(found - kernel.params.begin());
}

std::string arg_prefix(const Signature& kernel, std::size_t index) {
    const std::string& name = kernel.params[index].name;
    return cat("kernel '", kernel.name, "', argument ", index, name.empty() ? "" : cat(" '", name, '\''),
               ": ");
}

void check_binding(const Memory& memory, Access access, Site site) {
    located(site, [&] {
        const MemFlags flags = memory_of(memory).flags;
        if ((has_any(flags, MemFlags::read_only) && access != Access::read_only) ||
            (has_any(flags, MemFlags::write_only) && access != Access::write_only)) {
            throw ArgError(CL_INVALID_ARG_VALUE,
                           cat(memory_of(memory).image ? "an image" : "a buffer", " that is ",
                               flags & device_access_flags, " cannot be bound with other access than that"));
        }
    });
}

} // namespace oclpp::detail
