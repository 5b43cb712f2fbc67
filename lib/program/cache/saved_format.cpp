#include "program/cache/saved_format.hpp"

namespace oclpp::detail {
namespace {

constexpr ArchiveKind binary_kind{"OCLPPBIN", 1, "a program binary"};

// The stored numbers are the enumerators' values, so a change to those needs a mapping here.
static_assert(static_cast<int>(ParamKind::pipe) == 7 && static_cast<int>(Scalar::other) == 11);

void write_type(ArchiveWriter& out, const ElementType& type) {
    out.number(static_cast<std::uint64_t>(type.scalar));
    out.number(type.width);
    out.number(type.size);
}

ElementType read_type(ArchiveReader& in) {
    ElementType type;
    type.scalar = static_cast<Scalar>(in.number(static_cast<std::uint64_t>(Scalar::other)));
    type.width = static_cast<std::uint8_t>(in.number(16));
    type.size = in.number();
    return type;
}

void write_signature(ArchiveWriter& out, const Signature& kernel) {
    out.text(kernel.name);
    out.number(kernel.can_split ? 1 : 0);
    out.number(kernel.params.size());
    for (const Param& param : kernel.params) {
        out.text(param.name);
        out.text(param.type_name);
        out.number(static_cast<std::uint64_t>(param.kind));
        out.number((param.is_const ? 1U : 0U) | (param.is_write_only ? 2U : 0U));
        write_type(out, param.type);
    }
}

Signature read_signature(ArchiveReader& in) {
    Signature kernel;
    kernel.name = in.text();
    kernel.can_split = in.number(1) != 0;
    kernel.params.resize(in.count());
    for (Param& param : kernel.params) {
        param.name = in.text();
        param.type_name = in.text();
        param.kind = static_cast<ParamKind>(in.number(static_cast<std::uint64_t>(ParamKind::pipe)));
        const std::uint64_t access = in.number(2);
        param.is_const = access == 1;
        param.is_write_only = access == 2;
        param.type = read_type(in);
    }
    return kernel;
}

constexpr unsigned has_details_of_parameters = 4;

// The details follow all that the first release wrote, which is where its reader stops.
void write_details(ArchiveWriter& out, const Signature& kernel) {
    out.number((kernel.allows_non_uniform_groups ? 1U : 0U) | (kernel.lacks_signs ? 2U : 0U) |
               has_details_of_parameters);
    out.number(kernel.private_bytes);
    out.number(static_cast<std::uint32_t>(-kernel.refusal));
    out.number(kernel.alignments.size());
    for (const std::size_t alignment : kernel.alignments) {
        out.number(alignment);
    }
    for (const Param& param : kernel.params) {
        out.number(param.is_enum ? 1 : 0);
        write_type(out, param.array_element);
    }
}

void read_details(ArchiveReader& in, Signature& kernel) {
    const std::uint64_t flags = in.number(7);
    kernel.allows_non_uniform_groups = (flags & 1U) != 0;
    kernel.lacks_signs = (flags & 2U) != 0;
    kernel.private_bytes = in.number();
    kernel.refusal = -static_cast<cl_int>(in.number(INT32_MAX));
    kernel.alignments.resize(in.count());
    for (std::size_t& alignment : kernel.alignments) {
        alignment = in.number();
    }
    if ((flags & has_details_of_parameters) == 0) {
        return;
    }
    for (Param& param : kernel.params) {
        param.is_enum = in.number(1) != 0;
        param.array_element = read_type(in);
    }
}

} // namespace

void write_signatures(ArchiveWriter& out, const std::vector<Signature>& kernels) {
    out.number(kernels.size());
    for (const Signature& kernel : kernels) {
        write_signature(out, kernel);
    }
}

std::vector<Signature> read_signatures(ArchiveReader& in) {
    std::vector<Signature> kernels;
    for (std::size_t left = in.count(); left != 0; --left) {
        kernels.push_back(read_signature(in));
    }
    return kernels;
}

std::string write_saved(const SavedProgram& program) {
    ArchiveWriter out;
    out.text(program.key);
    out.text(program.facts.options);
    out.text(program.facts.log);
    write_signatures(out, program.facts.kernels);
    out.number(program.binaries.size());
    for (const SavedProgram::Binary& binary : program.binaries) {
        out.text(binary.device);
        out.text(binary.bytes);
    }
    for (const Signature& kernel : program.facts.kernels) {
        write_details(out, kernel);
    }
    return out.sealed(binary_kind);
}

SavedProgram read_saved(std::string_view bytes) {
    ArchiveReader in(bytes, binary_kind);
    SavedProgram program{std::string(in.text())};
    program.facts.options = in.text();
    program.facts.log = in.text();
    program.facts.kernels = read_signatures(in);
    for (std::size_t left = in.count(); left != 0; --left) {
        SavedProgram::Binary& binary = program.binaries.emplace_back();
        binary.device = in.text();
        binary.bytes = in.text();
    }
    if (!in.at_end()) {
        for (Signature& kernel : program.facts.kernels) {
            read_details(in, kernel);
        }
    }
    return program;
}

} // namespace oclpp::detail
