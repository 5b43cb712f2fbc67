#include "program/source/spirv.hpp"

#include "runtime/device_query.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

namespace oclpp::detail {
namespace {

using Word = std::uint32_t;

constexpr Word magic = 0x07230203;
constexpr std::size_t header_words = 5;

// The numbers of the SPIR-V specification.
enum Opcode : std::uint8_t {
    op_memory_model = 14,
    op_entry_point = 15,
    op_type_int = 21,
    op_type_float = 22,
    op_type_vector = 23,
    op_type_array = 28,
    op_type_struct = 30,
    op_type_pointer = 32,
    op_constant = 43,
    op_spec_true = 48,
    op_spec_false = 49,
    op_spec_constant = 50,
    op_function = 54,
    op_function_end = 56,
    op_function_call = 57,
    op_variable = 59,
    op_decorate = 71,
};
constexpr Word opencl_memory_model = 2;
constexpr Word spec_id_decoration = 1;
constexpr Word function_storage = 7;

template <class... Parts>
[[noreturn]] void refuse_module(const Parts&... cause) {
    refuse(CL_INVALID_VALUE, "this is no usable SPIR-V module: ", cause...);
}

Word swapped(Word word) {
    return (word << 24U) | ((word & 0xFF00U) << 8U) | ((word >> 8U) & 0xFF00U) | (word >> 24U);
}

class Module {
public:
    explicit Module(std::string_view bytes) : words_(bytes.size() / sizeof(Word)) {
        if (words_.size() < header_words) {
            refuse_module("it has only ", counted(bytes.size(), "byte"));
        }
        std::memcpy(words_.data(), bytes.data(), words_.size() * sizeof(Word));
        if (words_[0] == swapped(magic)) {
            std::ranges::transform(words_, words_.begin(), swapped);
        }
        if (words_[0] != magic) {
            refuse_module(bytes.starts_with("BC\xC0\xDE") ? "it is LLVM bitcode; convert it with llvm-spirv"
                                                          : "it does not start with SPIR-V's magic number");
        }
        for (std::span<Word> rest = std::span(words_).subspan(header_words); !rest.empty();) {
            const std::size_t length = rest[0] >> 16U;
            if (length == 0 || length > rest.size()) {
                refuse_module("it is cut short or damaged at byte ",
                              (words_.size() - rest.size()) * sizeof(Word));
            }
            read(rest.first(length));
            measure(rest.first(length));
            rest = rest.subspan(length);
        }
        if (bytes.size() % sizeof(Word) != 0 || in_function_ || functions_.empty() ||
            !std::ranges::includes(functions_, wanted_functions_)) {
            refuse_module("it is cut short: functions are missing or unfinished");
        }
        if (!for_opencl_) {
            refuse_module("it is not for OpenCL, but perhaps a shader");
        }
    }

    void set(const SpecConstant& constant) {
        const auto [first, last] = ids_.equal_range(constant.id);
        if (first == last) {
            std::vector<std::string> known;
            for (const auto& [id, target] : ids_) {
                known.push_back(cat(id));
            }
            refuse(CL_INVALID_VALUE, "the SPIR-V module has no specialisation constant ", constant.id,
                   "; it has ", known.empty() ? "none" : join(known, ", "));
        }
        for (auto at = first; at != last; ++at) {
            const auto found = constants_.find(at->second);
            if (found == constants_.end()) {
                refuse_module("specialisation constant ", constant.id, " is not defined");
            }
            assign(found->second, constant);
        }
    }

    [[nodiscard]] std::string bytes() const {
        return {reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof(Word)};
    }

    /// Of the variables of all functions.
    double private_bytes = 0;

private:
    /// Follows the sizes of types, without their padding, up to the variables that have them.
    void measure(std::span<const Word> instruction) {
        const auto operand = [&](std::size_t index) {
            return index < instruction.size() ? instruction[index] : 0;
        };
        const auto size = [&](Word type) {
            return sizes_.contains(type) ? sizes_[type] : sizeof(std::uint64_t);
        };
        switch (instruction[0] & 0xFFFFU) {
        case op_type_int:
        case op_type_float: sizes_[operand(1)] = operand(2) / 8.0; break;
        case op_type_vector: sizes_[operand(1)] = size(operand(2)) * operand(3); break;
        case op_type_array: sizes_[operand(1)] = size(operand(2)) * values_[operand(3)]; break;
        case op_type_struct:
            for (std::size_t member = 2; member < instruction.size(); ++member) {
                sizes_[operand(1)] += size(operand(member));
            }
            break;
        case op_type_pointer: values_[operand(1)] = operand(3); break;
        case op_constant:
        case op_spec_constant: values_[operand(2)] = operand(3); break;
        case op_variable:
            private_bytes += operand(3) == function_storage ? size(values_[operand(1)]) : 0;
            break;
        default: break;
        }
    }

    void read(std::span<Word> instruction) {
        const auto operand = [&](std::size_t index) {
            if (index >= instruction.size()) {
                refuse_module("an instruction lacks its operands");
            }
            return instruction[index];
        };
        switch (instruction[0] & 0xFFFFU) {
        case op_memory_model: for_opencl_ = operand(2) == opencl_memory_model; break;
        case op_entry_point: wanted_functions_.insert(operand(2)); break;
        case op_function_call: wanted_functions_.insert(operand(3)); break;
        case op_type_int: types_[operand(1)] = {SpecConstant::Kind::integer, operand(2)}; break;
        case op_type_float: types_[operand(1)] = {SpecConstant::Kind::floating, operand(2)}; break;
        case op_spec_true:
        case op_spec_false:
        case op_spec_constant: constants_[operand(2)] = instruction; break;
        case op_function:
            functions_.insert(operand(2));
            in_function_ = true;
            break;
        case op_function_end: in_function_ = false; break;
        case op_decorate:
            if (operand(2) == spec_id_decoration) {
                ids_.emplace(operand(3), operand(1));
            }
            break;
        default: break;
        }
    }

    struct Type {
        SpecConstant::Kind kind = SpecConstant::Kind::boolean;
        std::size_t bits = 0;

        [[nodiscard]] std::string name() const {
            return kind == SpecConstant::Kind::boolean
                       ? "a bool"
                       : cat(kind == SpecConstant::Kind::integer ? "an integer" : "a float", " of ", bits,
                             " bits");
        }
    };

    void assign(std::span<Word> instruction, const SpecConstant& constant) {
        const bool is_bool = (instruction[0] & 0xFFFFU) != op_spec_constant;
        const Type type = is_bool ? Type() : types_[instruction[1]];
        const Type given{constant.kind, 8 * constant.size};
        if (!is_bool &&
            (type.bits == 0 || type.bits > 64 || instruction.size() != 3 + ((type.bits + 31) / 32))) {
            refuse_module("specialisation constant ", constant.id, " is damaged");
        }
        if (type.kind != given.kind ||
            (type.kind == SpecConstant::Kind::floating && type.bits != given.bits)) {
            refuse(CL_INVALID_VALUE, "specialisation constant ", constant.id, " is ", type.name(),
                   ", but got ", given.name());
        }
        if (is_bool) {
            instruction[0] =
                (instruction[0] & 0xFFFF0000U) | (constant.bits != 0 ? op_spec_true : op_spec_false);
            return;
        }
        // SPIR-V's integers have no sign, so the range is that of the signed and the unsigned type together.
        const std::uint64_t mask = UINT64_MAX >> (64 - type.bits);
        if (constant.negative ? ~constant.bits > mask / 2 : constant.bits > mask) {
            refuse(CL_INVALID_VALUE, "specialisation constant ", constant.id, " is ", type.name(),
                   ", whose range does not hold ",
                   constant.negative ? cat(static_cast<std::int64_t>(constant.bits)) : cat(constant.bits));
        }
        for (std::size_t i = 3; i < instruction.size(); ++i) {
            instruction[i] = static_cast<Word>((constant.bits & mask) >> (32 * (i - 3)));
        }
    }

    std::vector<Word> words_;
    bool for_opencl_ = false;
    bool in_function_ = false;
    std::set<Word> functions_;
    std::set<Word> wanted_functions_;
    std::map<Word, Type> types_;
    std::map<Word, double> sizes_;
    /// The low word of each constant, and the type that each pointer type points to.
    std::map<Word, Word> values_;
    /// From the user's ids to the module's own, and from those to the instructions.
    std::multimap<Word, Word> ids_;
    std::map<Word, std::span<Word>> constants_;
};

} // namespace

std::string specialised_spirv(std::string_view module, const std::vector<SpecConstant>& constants) {
    Module parsed(module);
    for (const SpecConstant& constant : constants) {
        parsed.set(constant);
    }
    return parsed.bytes();
}

std::uint64_t private_bytes_of_spirv(std::string_view module) {
    const double bytes = Module(module).private_bytes;
    return bytes < UINT32_MAX ? static_cast<std::uint64_t>(bytes) : UINT32_MAX;
}

Unit spirv_unit(const ContextState& context, std::string module, std::string options) {
    Word word = 0;
    std::memcpy(&word, module.data() + sizeof(Word), sizeof(Word));
    const std::string wanted = cat("SPIR-V_", (word >> 16U) & 0xFFU, '.', (word >> 8U) & 0xFFU);
    for (const DeviceFacts& facts : context.devices) {
        const std::vector<std::string> versions = facts.device.il_versions();
        // A device that lists only its newest version takes the older ones too.
        if (std::ranges::none_of(versions, [&](const std::string& has) {
                return has.starts_with("SPIR-V_") && has >= wanted;
            })) {
            refuse_feature(facts.device, "support for ",
                           versions.empty() ? "SPIR-V; build from source"
                                            : cat(wanted, "; it takes ", join(versions, ", ")));
        }
    }
    return {std::make_shared<const Source>(Source{.options = std::move(options), .opaque = true}),
            std::make_shared<const std::string>(std::move(module))};
}

} // namespace oclpp::detail
