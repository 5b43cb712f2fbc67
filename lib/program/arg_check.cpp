#include "program/arg_check.hpp"

#include "memory/memory_state.hpp"

#include <oclpp/program/arg_set.hpp>

#include <algorithm>
#include <limits>

namespace oclpp::detail {
namespace {

/// Calls `visit` with a value of the host's type for the integer type `scalar`.
template <class Visit>
auto with_integer(Scalar scalar, Visit visit) {
    switch (scalar) {
    case Scalar::i8: return visit(std::int8_t{});
    case Scalar::u8: return visit(std::uint8_t{});
    case Scalar::i16: return visit(std::int16_t{});
    case Scalar::u16: return visit(std::uint16_t{});
    case Scalar::i32: return visit(std::int32_t{});
    case Scalar::u32: return visit(std::uint32_t{});
    case Scalar::i64: return visit(std::int64_t{});
    default: return visit(std::uint64_t{});
    }
}

std::string describe(const ArgType& type) {
    switch (type.kind) {
    case ArgKind::buffer: return cat("Buffer<", type.element.name(), '>');
    case ArgKind::local: return cat("Local<", type.element.name(), '>');
    case ArgKind::null: return "nullptr";
    default: return type.element.name();
    }
}

bool elements_match(const Param& param, const ArgType& given) {
    const ElementType& element = given.element;
    switch (param.checked()) {
    case Checked::size: return element.size == param.type.size;
    case Checked::type:
        // cl_half is a typedef of a 16-bit integer.
        return (element.scalar == param.type.scalar ||
                (param.type.scalar == Scalar::f16 && element.scalar == Scalar::u16 && param.is_pointer())) &&
               (element.width == param.type.width || (given.three_or_four && param.type.width == 3));
    default: return true;
    }
}

bool kinds_match(ParamKind param, ArgKind given) {
    switch (param) {
    case ParamKind::unknown: return true;
    case ParamKind::value: return given == ArgKind::value;
    case ParamKind::global:
    case ParamKind::constant: return given == ArgKind::buffer || given == ArgKind::null;
    case ParamKind::local: return given == ArgKind::local;
    default: return false;
    }
}

class Checker {
public:
    Checker(const Signature& kernel, std::size_t index, const Arg& arg)
        : kernel_(kernel), index_(index), param_(kernel.params[index]), arg_(arg), type_(*arg.type) {}

    DriverArg run(const ContextState& context) const {
        if (!type_.unchecked) {
            if (!kinds_match(param_.kind, type_.kind)) {
                mismatch();
            }
            if (type_.kind == ArgKind::value && type_.element.is_integer() && param_.type.is_integer() &&
                type_.element != param_.type) {
                return converted_integer();
            }
            if (type_.kind != ArgKind::null && !elements_match(param_, type_)) {
                mismatch();
            }
        }
        switch (type_.kind) {
        case ArgKind::value: return value();
        case ArgKind::local: return local();
        case ArgKind::buffer: return buffer(context);
        default: return handle(nullptr);
        }
    }

private:
    template <class... Parts>
    [[noreturn]] void fail(cl_int status, const Parts&... parts) const {
        throw ArgError(status, cat(arg_prefix(kernel_, index_), parts...));
    }

    [[noreturn]] void mismatch() const {
        std::string expected = param_.declared_type();
        if (param_.checked() == Checked::size) {
            expected += cat(" (", counted(param_.type.size, "byte"), ')');
        } else if (param_.checked() == Checked::type && param_.type.name() != param_.type_name) {
            expected += cat(" (", param_.type.name(), ')');
        }
        fail(CL_INVALID_ARG_VALUE, "expected ", expected, ", got ", describe(type_));
    }

    [[nodiscard]] DriverArg converted_integer() const {
        DriverArg result;
        result.size = param_.type.size;
        result.in_word = true;
        with_integer(type_.element.scalar, [&](auto given) {
            std::memcpy(&given, &arg_.word, sizeof given);
            with_integer(param_.type.scalar, [&]<class Wanted>(Wanted wanted) {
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
        return {.size = type_.element.size,
                .in_word = small,
                .word = arg_.word,
                .elsewhere = arg_.bytes.data(),
                .takes_any_value = true,
                .use = {}};
    }

    [[nodiscard]] DriverArg local() const {
        // OpenCL has no local argument of size zero.
        DriverArg result;
        result.size = checked_multiply(std::max<std::uint64_t>(arg_.word, 1), type_.element.size,
                                       "the size of local memory");
        return result;
    }

    static DriverArg handle(cl_mem memory) {
        DriverArg result;
        result.size = sizeof(cl_mem);
        result.in_word = true;
        std::memcpy(&result.word, static_cast<const void*>(&memory), sizeof(cl_mem));
        return result;
    }

    [[nodiscard]] DriverArg buffer(const ContextState& context) const {
        if (!arg_.memory) {
            fail(CL_INVALID_MEM_OBJECT,
                 "the Buffer is an empty handle; build it first, or pass nullptr for a null buffer");
        }
        const MemoryState& memory = memory_of(arg_.memory);
        if (memory.context.get() != &context) {
            fail(CL_INVALID_CONTEXT,
                 "the buffer and the kernel belong to different contexts; make both from one Context");
        }
        const bool read_only = type_.access == Access::read_only;
        if (read_only && param_.kind != ParamKind::unknown && !param_.is_const) {
            fail(CL_INVALID_ARG_VALUE, "the argument is read-only, but the kernel may write through ",
                 param_.declared_type(), "; make the parameter const, or give write access");
        }
        DriverArg result = handle(memory.handle.get());
        if (memory.bytes != 0) {
            const bool writes = !param_.is_const && !read_only && !has_any(memory.flags, MemFlags::read_only);
            const bool reads = !writes || !(type_.access == Access::write_only ||
                                            has_any(memory.flags, MemFlags::write_only));
            result.use = memory.use(0, memory.bytes, reads, writes);
        }
        return result;
    }

    const Signature& kernel_;
    std::size_t index_;
    const Param& param_;
    const Arg& arg_;
    const ArgType& type_;
};

} // namespace

DriverArg check_arg(const Signature& kernel, std::size_t index, const Arg& arg, const ContextState& context) {
    return Checker(kernel, index, arg).run(context);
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

void check_binding(const Memory& buffer, Access access, Site site) {
    located(site, [&] {
        const MemFlags flags = memory_of(buffer).flags;
        if ((has_any(flags, MemFlags::read_only) && access != Access::read_only) ||
            (has_any(flags, MemFlags::write_only) && access != Access::write_only)) {
            throw ArgError(CL_INVALID_ARG_VALUE, cat("a buffer that is ", flags & device_access_flags,
                                                     " cannot be bound with other access than that"));
        }
    });
}

} // namespace oclpp::detail
