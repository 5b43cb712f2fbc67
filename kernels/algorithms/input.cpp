#include "algorithms/input.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

void append_number(std::string& key, std::size_t number) {
    const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(number));
    key.append(bytes.data(), bytes.size());
}

} // namespace

KernelInput::KernelInput(std::initializer_list<const Term*> terms) {
    constexpr std::size_t usual = 16;
    steps.reserve(usual);
    links.reserve(usual);
    key.reserve(usual * usual);
    for (const Term* const term : terms) {
        append_number(key, roots.emplace_back(add(*term)));
    }
}

std::size_t KernelInput::add(const std::shared_ptr<const FunctionText>& function) {
    const auto slot = static_cast<std::size_t>(std::ranges::find(functions, function) - functions.begin());
    if (slot == functions.size()) {
        functions.push_back(function);
        has_doubles = has_doubles || function->has_doubles;
        append_number(key, function->definition.size());
        key += function->definition;
    }
    return slot;
}

std::size_t KernelInput::add_source(const TermNode& node) {
    const bool is_each = node.kind == TermNode::Kind::each;
    const auto same = std::ranges::find_if(sources, [&](const Source& source) {
        return source.column.memory == node.memory && source.column.type == node.type &&
               source.is_each == is_each;
    });
    const auto slot = static_cast<std::size_t>(same - sources.begin());
    if (slot == sources.size()) {
        sources.push_back({{node.memory, node.type}, is_each});
    }
    return slot;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth of a term is limited
std::size_t KernelInput::add(const Term& term) {
    const ElementType& type = term.type();
    const TermNode& node = *term.node;
    const bool is_shared = term.node.use_count() > 1;
    if (const auto found = is_shared ? shared_.find(&node) : shared_.end(); found != shared_.end()) {
        return found->second;
    }
    const std::size_t first_link = links.size();
    links.resize(first_link + node.operands.size());
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
        const std::size_t operand = add(node.operands[i]);
        links[first_link + i] = operand;
    }
    std::size_t slot = node.memory ? add_source(node) : 0;
    slot = node.function ? add(node.function) : slot;
    has_checked_index = has_checked_index || node.kind == TermNode::Kind::checked;
    has_doubles = has_doubles || type.scalar == Scalar::f64;

    key += {static_cast<char>(node.kind), static_cast<char>(type.scalar), static_cast<char>(type.width),
            static_cast<char>(node.operands.size())};
    append_number(key, slot);
    for (const std::size_t operand : std::span(links).subspan(first_link, node.operands.size())) {
        append_number(key, operand);
    }
    key +=
        node.kind == TermNode::Kind::apply ? std::string_view(node.text.c_str(), node.text.size() + 1) : "";

    steps.push_back({&node, first_link, slot});
    if (is_shared) {
        shared_.emplace(&node, steps.size() - 1);
    }
    return steps.size() - 1;
}

} // namespace oclpp::detail
