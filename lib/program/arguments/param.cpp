#include "base/text.hpp"

#include <oclpp/program/param.hpp>

#include <ostream>

namespace oclpp {

Checked Param::checked() const noexcept {
    if (kind == ParamKind::unknown) {
        return Checked::nothing;
    }
    if (type.size == 0 || kind == ParamKind::pipe) {
        return Checked::kind;
    }
    return type.scalar == Scalar::other ? Checked::size : Checked::type;
}

std::string Param::declared_type() const {
    switch (kind) {
    case ParamKind::unknown: return "?";
    case ParamKind::global: return detail::cat("global ", is_const ? "const " : "", type_name, '*');
    case ParamKind::constant: return detail::cat("constant ", type_name, '*');
    case ParamKind::local: return detail::cat("local ", is_const ? "const " : "", type_name, '*');
    case ParamKind::image:
        return detail::cat(is_const ? "read_only " : "", is_write_only ? "write_only " : "",
                           is_const || is_write_only ? "" : "read_write ", type_name);
    case ParamKind::pipe: return detail::cat(is_write_only ? "write_only" : "read_only", " pipe ", type_name);
    default: return type_name;
    }
}

std::string to_string(const Param& param) {
    return param.declared_type() + (param.name.empty() ? "" : " ") + param.name;
}

std::ostream& operator<<(std::ostream& out, const Param& param) {
    return out << to_string(param);
}

} // namespace oclpp
