// Writes a KernelInput as OpenCL C. Step N becomes the constant vN. If its value may depend on an index
// outside a buffer, fN has the fault: the first step that found such an index, or UINT_MAX. A fault passes on
// to whatever uses the value, and only one that reaches the result is reported.
//
// A fault is a scalar, since compilers take exponential time over a chain of choices between vectors.

#include "algorithms/input.hpp"

#include <algorithm>
#include <sstream>

namespace oclpp::detail {
namespace {

using StepKind = TermNode::Kind;

std::string numbered(char prefix, std::size_t number) {
    return prefix + std::to_string(number);
}

class InputWriter {
public:
    explicit InputWriter(const KernelInput& input) : input_(input), faults_(input.steps.size()) {
        out_.imbue(std::locale::classic());
    }

    std::string write() {
        write_parameters();
        for (std::size_t root = 0; root < input_.root_count; ++root) {
            write_value(root);
        }
        write_pack();
        return out_.str();
    }

private:
    /// What `text(slot, column)` gives for each of the `each` operands.
    template <class Text>
    [[nodiscard]] std::string for_each_operand(Text text) const {
        std::string all;
        for (std::size_t slot = 0; slot < input_.sources.size(); ++slot) {
            all += input_.sources[slot].is_each ? text(std::to_string(slot), input_.sources[slot].type) : "";
        }
        return all;
    }

    void write_parameters() {
        std::string declared;
        std::string passed;
        const auto add = [&](const std::string& type, const std::string& name) {
            declared += type + ' ' + name + ", ";
            passed += name + ", ";
        };
        for (std::size_t slot = 0; slot < input_.sources.size(); ++slot) {
            add("global const " + input_.sources[slot].type.name() + '*', numbered('b', slot));
        }
        for (std::size_t index = 0; index < input_.steps.size(); ++index) {
            if (const TermNode& node = *input_.steps[index].node; node.kind == StepKind::value) {
                add(node.type == truth_type ? "uchar" : node.type.name(), numbered('h', index));
            }
        }
        out_ << "#define INPUT_PARAMETERS " << declared << "global ulong* fault\n#define INPUT_ARGUMENTS "
             << passed << "fault\n"
             << "#define INPUT_IS(y) (false" << for_each_operand([](const std::string& slot, auto) {
                    return " || (size_t)(y) == (size_t)b" + slot;
                })
             << ")\n";
    }

    void write_value(std::size_t root) {
        const std::size_t last = input_.roots[root];
        out_ << "INLINE " << name_of_type(input_.steps[last].node->type) << " oclpp_value" << root
             << "(ulong i, " << for_each_operand([](const std::string& slot, const ElementType& type) {
                    return type.name() + " e" + slot + ", ";
                })
             << "INPUT_PARAMETERS) {\n";
        for (std::size_t index = 0; index <= last; ++index) {
            const std::string type = name_of_type(input_.steps[index].node->type);
            out_ << "    const " << type << " v" << index << " = (" << type << ")(" << code_of(index)
                 << ");\n";
            if (const std::string fault = fault_of(index); !fault.empty()) {
                faults_[index] = numbered('f', index);
                out_ << "    const uint " << faults_[index] << " = " << fault << ";\n";
            }
        }
        if (!faults_[last].empty()) {
            write_report(last);
        }
        out_ << "    return v" << last << ";\n}\n"
             << "#define " << (root == 0 ? "INPUT" : "SECOND_INPUT") << "(i) oclpp_value" << root << "(i, "
             << for_each_operand([](const std::string& slot, auto) { return 'b' + slot + "[i], "; })
             << "INPUT_ARGUMENTS)\n";
    }

    /// It loads each operand's part of a pack with one access, and before anything is stored.
    void write_pack() {
        const ElementType& result = input_.steps[input_.roots.front()].node->type;
        if (result.width != 1) {
            return;
        }
        const bool has_packs = std::ranges::none_of(input_.sources, [](const KernelInput::Source& source) {
            return source.is_each && source.type.width != 1;
        });
        const std::size_t len = 16 / result.size;
        const auto vector_of = [len](const ElementType& type) { return type.name() + std::to_string(len); };
        out_ << "#define INPUT_HAS_PACKS (true"
             << (has_packs ? for_each_operand([&](const std::string& slot, const ElementType& type) {
                    return " && (size_t)b" + slot + " % sizeof(" + vector_of(type) + ") == 0";
                })
                           : "")
             << ")\n#define INPUT_PACK(first, pack) oclpp_pack((first) / " << len
             << " + (pack), INPUT_ARGUMENTS)\n"
             << "INLINE " << vector_of(result) << " oclpp_pack(ulong pack, INPUT_PARAMETERS) {\n"
             << (has_packs ? for_each_operand([&](const std::string& slot, const ElementType& type) {
                    return "    const " + vector_of(type) + " p" + slot + " = ((global const " +
                           vector_of(type) + "*)b" + slot + ")[pack];\n";
                })
                           : "")
             << "    return (" << vector_of(result) << ")(";
        for (std::size_t lane = 0; lane < len; ++lane) {
            const std::string position = "pack * " + std::to_string(len) + " + " + std::to_string(lane);
            const std::string parts = for_each_operand([&](const std::string& slot, auto) {
                return 'p' + slot + ".s" + "0123456789abcdef"[lane] + ", ";
            });
            out_ << (lane == 0 ? "\n        " : ",\n        ");
            if (has_packs) {
                out_ << "oclpp_value0(" << position << ", " << parts << "INPUT_ARGUMENTS)";
            } else {
                out_ << "INPUT(" << position << ')';
            }
        }
        out_ << ");\n}\n";
    }

    [[nodiscard]] std::span<const std::size_t> operands_of(std::size_t index) const {
        return std::span(input_.links)
            .subspan(input_.steps[index].first_link, input_.steps[index].node->operands.size());
    }

    [[nodiscard]] std::string code_of(std::size_t index) const {
        const KernelInput::Step& step = input_.steps[index];
        switch (step.node->kind) {
        case StepKind::value: return numbered('h', index);
        case StepKind::each: return numbered('e', step.slot);
        case StepKind::checked: return filled("(ulong)$0 < $1 ? (ulong)$0 : ULONG_MAX", index);
        case StepKind::element: {
            const bool is_checked = input_.steps[operands_of(index)[0]].node->kind == StepKind::checked;
            return filled(
                (is_checked ? "$0 == ULONG_MAX ? ($T)0 : " : "") + numbered('b', step.slot) + "[$0]", index);
        }
        case StepKind::call: {
            std::string list;
            for (const std::size_t operand : operands_of(index)) {
                list += (list.empty() ? "" : ", ") + numbered('v', operand);
            }
            return function_name(step.slot) + '(' + list + ')';
        }
        default: return filled(step.node->text, index);
        }
    }

    [[nodiscard]] std::string filled(std::string_view pattern, std::size_t index) const {
        std::string code;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] != '$') {
                code += pattern[at];
            } else if (const char which = pattern[++at]; which == 'T' || which == 'i') {
                code += which == 'T' ? name_of_type(input_.steps[index].node->type) : "i";
            } else {
                code += numbered('v', operands_of(index)[static_cast<std::size_t>(which - '0')]);
            }
        }
        return code;
    }

    /// Empty if the step can have none.
    [[nodiscard]] std::string fault_of(std::size_t index) const {
        const StepKind kind = input_.steps[index].node->kind;
        std::span<const std::size_t> operands = operands_of(index);
        std::string fault;
        if (kind == StepKind::checked) {
            fault = numbered('v', index) + " == ULONG_MAX ? " + std::to_string(index) + "U : UINT_MAX";
        } else if (kind == StepKind::choose) {
            const std::string& yes = faults_[operands[1]];
            const std::string& no = faults_[operands[2]];
            if (!yes.empty() || !no.empty()) {
                fault = numbered('v', operands[0]) + " ? " + (yes.empty() ? "UINT_MAX" : yes) + " : " +
                        (no.empty() ? "UINT_MAX" : no);
            }
            operands = operands.first(1);
        }
        for (const std::size_t operand : operands) {
            if (const std::string& earlier = faults_[operand]; !earlier.empty()) {
                fault = fault.empty() ? earlier : "min(" + fault.append(", ").append(earlier) + ')';
            }
        }
        return fault;
    }

    /// Reports the fault of step `last`, with the index that was outside.
    void write_report(std::size_t last) {
        const std::string& fault = faults_[last];
        out_ << "    if (" << fault << " != UINT_MAX) {\n        ulong index = 0;\n";
        for (std::size_t step = 0; step <= last; ++step) {
            if (input_.steps[step].node->kind == StepKind::checked) {
                out_ << "        if (" << fault << " == " << step << ") index = v" << operands_of(step)[0]
                     << ";\n";
            }
        }
        out_ << "        oclpp_report(fault, " << fault << ", index);\n    }\n";
    }

    const KernelInput& input_;
    /// For each step, the name of its fault, if it can have one.
    std::vector<std::string> faults_;
    std::ostringstream out_;
};

} // namespace

std::string function_name(std::size_t slot) {
    return "oclpp_function" + std::to_string(slot);
}

std::string source_of(const FunctionText& function, std::size_t slot) {
    return "INLINE " + name_of_type(function.result) + ' ' + function_name(slot) + function.definition;
}

std::string source_of(const KernelInput& input) {
    return InputWriter(input).write();
}

} // namespace oclpp::detail
