#include "instance.hpp"

#include <sstream>

namespace oclpp::kernels {

Kernel build_instance(const std::string& name, const std::vector<std::string>& values, const Queue& queue,
                      Site site) {
    const std::vector<std::pair<std::string_view, std::string_view>> files{
#include "sources.inc"
    };
    constexpr std::string_view pragma = "#pragma oclpp generic(";
    ProgramBuilder builder;
    for (const auto& [file, text] : files) {
        if (file.ends_with(".h")) {
            builder.header(file, text);
        } else if (text.find("void " + name + "(") != std::string_view::npos) {
            builder.src(text, file);
            std::istringstream names(
                std::string(text.substr(values.empty() ? 0 : text.find(pragma) + pragma.size())));
            for (const std::string& value : values) {
                std::string word;
                names >> word;
                builder.define(word.substr(0, word.size() - 1), value);
            }
        }
    }
    return Kernel::builder()
        .program(builder.build(queue.context(), site))
        .name(name)
        .queue(queue)
        .build(site);
}

} // namespace oclpp::kernels
