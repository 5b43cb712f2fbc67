#pragma once

// The untyped side of expressions. Nothing here is public.

#include <oclpp/memory/buffer.hpp>

#include <memory>

namespace oclpp::detail {

struct TermNode;
struct FunctionText;

/// The type of a condition.
inline constexpr ElementType truth_type{Scalar::other, 1, 1};

/// An empty handle stays one, so that the algorithm can say which operand it is.
template <class T>
Buffer<std::byte> as_untyped(const Buffer<T>& buffer) {
    return buffer ? buffer.template as<std::byte>() : Buffer<std::byte>();
}

/// An expression whose type is known only at run time. Copies share its nodes, which never change.
struct OCLPP_MODULE_API Term {
    // Out of line, so that users' files don't each compile them.
    Term() noexcept;
    Term(const Term& other) noexcept;
    Term(Term&& other) noexcept;
    Term& operator=(Term other) noexcept;
    ~Term();

    static Term value(const ElementType& type, std::span<const std::byte> bytes);
    static Term each(Buffer<std::byte> memory, const ElementType& type, Site site);
    static Term at(const Buffer<std::byte>& memory, const ElementType& type, const Term& index, Site site);
    static Term at(const Buffer<std::byte>& memory, const ElementType& type, std::size_t index, Site site);
    /// `pattern` is OpenCL C, in which $0 to $2 are the operands, $T is `type` and $i the position.
    static Term apply(std::string_view pattern, const ElementType& type,
                      std::initializer_list<Term> operands);
    static Term cast(const ElementType& to, const Term& from);
    static Term choose(const Term& condition, const Term& yes, const Term& no);
    static Term call(const std::shared_ptr<const FunctionText>& function,
                     std::initializer_list<Term> operands);

    [[nodiscard]] const ElementType& type() const;

    std::shared_ptr<const TermNode> node;
};

/// `types` has the result's, and then the parameters'.
OCLPP_MODULE_API std::shared_ptr<const FunctionText> make_function(std::initializer_list<ElementType> types,
                                                                   std::string_view names,
                                                                   std::string_view body, Site site);

} // namespace oclpp::detail
