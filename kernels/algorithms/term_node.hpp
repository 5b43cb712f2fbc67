#pragma once

#include <oclpp/kernels/term.hpp>
#include <oclpp/program/arg.hpp>

namespace oclpp::detail {

struct FunctionText {
    ElementType result;
    /// From its opening parenthesis to its closing brace.
    std::string definition;
    /// What build logs call it.
    std::string origin;
    bool has_doubles = false;
};

struct TermNode {
    enum class Kind : std::uint8_t {
        /// `text` has the bytes of a host value.
        value,
        each,
        /// The element of `memory` at the operand, which is a valid index or a `checked` one.
        element,
        /// The first operand as an index below the second, or else `ULONG_MAX` and a fault. `text` says whose
        /// index it is.
        checked,
        /// `text` is the pattern.
        apply,
        choose,
        call,
    };

    Kind kind = Kind::value;
    ElementType type;
    std::vector<Term> operands = {};
    std::string text = {};
    /// As a kernel takes it.
    Unchecked<Buffer<std::byte>> memory = {};
    std::shared_ptr<const FunctionText> function = {};
    /// The most nodes on a way from it to a leaf.
    std::size_t depth = 1;
};

/// `index` for a buffer of `len` elements. `whose` starts the message about one that is outside.
Term checked_index(const Term& index, std::size_t len, std::string whose);

/// The element at an index that is known to be inside `memory`, or is a `checked_index`.
Term unchecked_element(const Buffer<std::byte>& memory, const ElementType& type, const Term& index);

template <class T>
Term term_of(const T& value) {
    return Term::value(element_type<T>(), std::as_bytes(std::span(&value, 1)));
}

/// As in OpenCL C.
std::string name_of_type(const ElementType& type);
bool is_floating(const ElementType& type);
bool is_signed_integer(const ElementType& type);
/// The unsigned integer of the same size.
ElementType bits_type_of(const ElementType& type);

} // namespace oclpp::detail
