#include "offload/bundle_format.hpp"

#include "program/cache/saved_format.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr ArchiveKind bundle_kind{"OCLPPBND", 1, "an offload bundle"};

void write_texts(ArchiveWriter& out, const std::vector<std::string>& texts) {
    out.number(texts.size());
    for (const std::string& text : texts) {
        out.text(text);
    }
}

std::vector<std::string> read_texts(ArchiveReader& in) {
    std::vector<std::string> texts;
    for (std::size_t left = in.count(); left != 0; --left) {
        texts.emplace_back(in.text());
    }
    return texts;
}

void write_source(ArchiveWriter& out, const Source& source) {
    out.text(source.text);
    out.text(source.options);
    write_texts(out, source.files);
    std::vector<std::pair<Source::Origin, std::size_t>> runs;
    for (const Source::Origin& origin : source.origins) {
        if (runs.empty() || runs.back().first.file != origin.file ||
            runs.back().first.line + runs.back().second != origin.line) {
            runs.emplace_back(origin, 0);
        }
        ++runs.back().second;
    }
    out.number(runs.size());
    for (const auto& [first, lines] : runs) {
        out.number(first.file);
        out.number(first.line);
        out.number(lines);
    }
}

Source read_source(ArchiveReader& in) {
    Source source;
    source.text = in.text();
    source.options = in.text();
    source.files = read_texts(in);
    const auto lines = static_cast<std::size_t>(std::ranges::count(source.text, '\n'));
    for (std::size_t runs = in.number(source.files.empty() ? 0 : lines); runs != 0; --runs) {
        Source::Origin origin{in.number(source.files.size() - 1), in.number()};
        for (std::size_t left = in.number(lines - source.origins.size()); left != 0; --left, ++origin.line) {
            source.origins.push_back(origin);
        }
    }
    return source;
}

} // namespace

const Signature* BundledProgram::signature(std::string_view kernel) const {
    const auto found = std::ranges::find(signatures, kernel, &Signature::name);
    return found != signatures.end() ? &*found : nullptr;
}

std::string write_bundle(const std::vector<BundledProgram>& programs) {
    ArchiveWriter out;
    out.number(programs.size());
    for (const BundledProgram& program : programs) {
        write_texts(out, program.arguments);
        write_texts(out, program.kernels);
        write_source(out, *program.source);
        write_signatures(out, program.signatures);
        out.text(program.spirv);
        write_texts(out, program.binaries);
    }
    return out.sealed(bundle_kind);
}

std::vector<BundledProgram> read_bundle(std::string_view bytes) {
    ArchiveReader in(bytes, bundle_kind);
    std::vector<BundledProgram> programs;
    for (std::size_t left = in.count(); left != 0; --left) {
        BundledProgram& program = programs.emplace_back();
        program.arguments = read_texts(in);
        program.kernels = read_texts(in);
        program.source = std::make_shared<const Source>(read_source(in));
        program.signatures = read_signatures(in);
        program.spirv = in.text();
        program.binaries = read_texts(in);
    }
    return programs;
}

} // namespace oclpp::detail
