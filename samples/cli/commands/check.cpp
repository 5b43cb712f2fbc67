#include "arguments/kernel_file.hpp"
#include "commands/commands.hpp"
#include "commands/setup.hpp"

#include <fmt/core.h>

namespace oclpp::cli {

void check(const Options& options) {
    const Program program = build_file(options, open_queue(options).context());
    for (const std::string& name : program.kernel_names()) {
        fmt::print("{}\n", Kernel::builder().program(program).name(name).build({}).signature());
    }
    if (program.kernel_names().empty()) {
        fmt::print(stderr, "'{}' builds, and has no kernels\n", options.target);
    }
}

} // namespace oclpp::cli
