#include "algorithms/input.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

template <class Plain>
void append_bytes(std::string& key, std::span<const Plain> values) {
    key.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

/// So many steps are searched one by one, which costs less than a table.
constexpr std::size_t few_steps = 32;

} // namespace

KernelInput::KernelInput(std::initializer_list<const Term*> terms) {
    constexpr std::size_t usual = 16;
    steps.reserve(usual);
    links.reserve(usual);
    sources.reserve(4);
    key.reserve(usual * usual);
    for (const Term* const term : terms) {
        roots.at(root_count++) = add(*term);
    }
    append_bytes<std::size_t>(key, links);
    append_bytes<std::size_t>(key, roots);
}

std::size_t KernelInput::add(const std::shared_ptr<const FunctionText>& function) {
    const auto slot = static_cast<std::size_t>(std::ranges::find(functions, function) - functions.begin());
    if (slot == functions.size()) {
        functions.push_back(function);
        has_doubles = has_doubles || function->has_doubles;
        key.append(function->definition.c_str(), function->definition.size() + 1);
    }
    return slot;
}

std::size_t KernelInput::add_source(const TermNode& node) {
    const bool is_each = node.kind == TermNode::Kind::each;
    const auto same = std::ranges::find_if(sources, [&](const Source& source) {
        return source.memory->value == node.memory.value && source.type == node.type &&
               source.is_each == is_each;
    });
    const auto slot = static_cast<std::size_t>(same - sources.begin());
    if (slot == sources.size()) {
        sources.push_back({&node.memory, node.type, node.memory.value.len() / node.type.size, is_each});
    }
    return slot;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth of a term is limited
std::size_t KernelInput::add(const Term& term) {
    const ElementType& type = term.type();
    const TermNode& node = *term.node;
    const bool is_shared = term.node.use_count() > 1;
    if (is_shared) {
        for (std::size_t step = 0; step < std::min(steps.size(), few_steps); ++step) {
            if (steps[step].node == &node) {
                return step;
            }
        }
        if (const auto found = shared_.find(&node); found != shared_.end()) {
            return found->second;
        }
    }
    const std::size_t first_link = links.size();
    links.resize(first_link + node.operands.size());
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
        const std::size_t operand = add(node.operands[i]);
        links[first_link + i] = operand;
    }
    std::size_t slot = node.memory.value ? add_source(node) : 0;
    slot = node.function ? add(node.function) : slot;
    has_checked_index = has_checked_index || node.kind == TermNode::Kind::checked;
    has_doubles = has_doubles || type.scalar == Scalar::f64;

    const std::uint64_t head = static_cast<unsigned>(node.kind) | (static_cast<unsigned>(type.scalar) << 4U) |
                               (unsigned{type.width} << 8U) | (node.operands.size() << 16U) |
                               (std::uint64_t{slot} << 32U);
    append_bytes<std::uint64_t>(key, {&head, 1});
    if (node.kind == TermNode::Kind::apply) {
        key.append(node.text.c_str(), node.text.size() + 1);
    }

    steps.push_back({&node, first_link, slot});
    if (is_shared && steps.size() > few_steps) {
        shared_.emplace(&node, steps.size() - 1);
    }
    return steps.size() - 1;
}

} // namespace oclpp::detail
