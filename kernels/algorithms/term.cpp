#include "algorithms/term_node.hpp"
#include "checks.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

using NodeKind = TermNode::Kind;

/// Nodes are walked and freed recursively.
constexpr std::size_t deepest_term = 1000;

const TermNode& node_of_term(const Term& term) {
    if (!term.node) {
        throw Error(CL_INVALID_VALUE, "an expression was used after it was moved from");
    }
    return *term.node;
}

/// `fill` gets the new node, which spares moving one.
template <class Fill>
Term new_term(NodeKind kind, const ElementType& type, std::initializer_list<Term> operands, Fill fill) {
    auto made = std::make_shared<TermNode>();
    TermNode& node = *made;
    node.kind = kind;
    node.type = type;
    node.operands = operands;
    fill(node);
    for (const Term& operand : node.operands) {
        node.depth = std::max(node.depth, node_of_term(operand).depth + 1);
    }
    if (node.depth > deepest_term) {
        throw Error(CL_INVALID_VALUE,
                    "an expression is nested deeper than the limit of " + std::to_string(deepest_term) +
                        " operations; assign a part of it to a buffer, or write the loop in a Function");
    }
    Term term;
    term.node = std::move(made);
    return term;
}

std::string place_of(Site site) {
    const std::string_view file = site.file_name();
    return std::string(file.substr(file.find_last_of("/\\") + 1)) + ':' + std::to_string(site.line());
}

} // namespace

Term::Term() noexcept = default;
Term::Term(const Term& other) noexcept = default;
Term::Term(Term&& other) noexcept = default;
Term::~Term() = default;

Term& Term::operator=(Term other) noexcept {
    node = std::move(other.node);
    return *this;
}

const ElementType& Term::type() const {
    return node_of_term(*this).type;
}

Term Term::value(const ElementType& type, std::span<const std::byte> bytes) {
    return new_term(NodeKind::value, type, {}, [&](TermNode& node) {
        node.text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    });
}

Term Term::each(Buffer<std::byte> memory, const ElementType& type, Site site) {
    kernels::ArgumentChecks("each", site).exists({"its operand", memory});
    return new_term(NodeKind::each, type, {}, [&](TermNode& node) { node.memory.value = std::move(memory); });
}

Term Term::at(const Buffer<std::byte>& memory, const ElementType& type, const Term& index, Site site) {
    kernels::ArgumentChecks("at", site).exists({"its operand", memory});
    return unchecked_element(memory, type,
                             checked_index(index, memory.len() / type.size, "the at() of " + place_of(site)));
}

Term Term::at(const Buffer<std::byte>& memory, const ElementType& type, std::size_t index, Site site) {
    kernels::ArgumentChecks("at", site).has_index({"its operand", memory, memory.len() / type.size}, index);
    return unchecked_element(memory, type, term_of(std::uint64_t{index}));
}

Term Term::apply(std::string_view pattern, const ElementType& type, std::initializer_list<Term> operands) {
    return new_term(NodeKind::apply, type, operands, [&](TermNode& node) { node.text.append(pattern); });
}

// NOLINTNEXTLINE(misc-no-recursion): a scalar is converted before it fills a vector
Term Term::cast(const ElementType& to, const Term& from) {
    if (to == from.type()) {
        return from;
    }
    if (to.width != from.type().width) {
        return apply("$0", to, {cast({to.scalar, 1, to.size / std::bit_ceil(to.width)}, from)});
    }
    if (to == truth_type || from.type() == truth_type) {
        return apply("$0", to, {from});
    }
    return apply(is_floating(from.type()) && !is_floating(to) ? "convert_$T_sat($0 == $0 ? $0 : 0)"
                                                              : "convert_$T($0)",
                 to, {from});
}

Term Term::choose(const Term& condition, const Term& yes, const Term& no) {
    return new_term(NodeKind::choose, yes.type(), {condition, yes, no},
                    [](TermNode& node) { node.text = "$0 ? $1 : $2"; });
}

Term Term::call(const std::shared_ptr<const FunctionText>& function, std::initializer_list<Term> operands) {
    if (!function) {
        throw Error(CL_INVALID_VALUE, "a Function was used after it was moved from");
    }
    return new_term(NodeKind::call, function->result, operands,
                    [&](TermNode& node) { node.function = function; });
}

Term unchecked_element(const Buffer<std::byte>& memory, const ElementType& type, const Term& index) {
    return new_term(NodeKind::element, type, {index}, [&](TermNode& node) { node.memory.value = memory; });
}

Term checked_index(const Term& index, std::size_t len, std::string whose) {
    return new_term(NodeKind::checked, element_type<ulong>(), {index, term_of(std::uint64_t{len})},
                    [&](TermNode& node) { node.text = std::move(whose); });
}

std::shared_ptr<const FunctionText> make_function(std::initializer_list<ElementType> types,
                                                  std::string_view names, std::string_view body, Site site) {
    const std::span<const ElementType> parameters = std::span(types).subspan(1);
    const bool has_names = names.find_first_not_of(" \t") != std::string_view::npos;
    const auto count = static_cast<std::size_t>(has_names ? std::ranges::count(names, ',') + 1 : 0);
    if (count != parameters.size()) {
        kernels::ArgumentChecks("a Function", site)
            .refuse("needs a name for each of its ", parameters.size(), " parameters, but '", names, "' has ",
                    count);
    }
    std::string list;
    for (const ElementType& parameter : parameters) {
        const std::string_view name = names.substr(0, names.find(','));
        names.remove_prefix(std::min(name.size() + 1, names.size()));
        list += (list.empty() ? "" : ", ") + name_of_type(parameter) + ' ' + std::string(name);
    }
    std::ranges::replace(list, '\n', ' ');
    // The body starts on the first line, so that its lines keep their numbers.
    return std::make_shared<const FunctionText>(FunctionText{
        *types.begin(), '(' + (list.empty() ? "void" : list) + ") { " + std::string(body) + "\n}",
        "<Function of " + place_of(site) + '>',
        std::ranges::count(types, Scalar::f64, &ElementType::scalar) != 0});
}

std::string name_of_type(const ElementType& type) {
    return type == truth_type ? "bool" : type.name();
}

bool is_floating(const ElementType& type) {
    return type.scalar == Scalar::f32 || type.scalar == Scalar::f64;
}

bool is_signed_integer(const ElementType& type) {
    return type.scalar == Scalar::i8 || type.scalar == Scalar::i16 || type.scalar == Scalar::i32 ||
           type.scalar == Scalar::i64;
}

ElementType bits_type_of(const ElementType& type) {
    return std::array{element_type<uchar>(), element_type<ushort>(), element_type<uint>(),
                      element_type<ulong>()}
        .at(static_cast<std::size_t>(std::countr_zero(type.size)));
}

} // namespace oclpp::detail
