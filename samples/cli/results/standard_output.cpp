#include "results/standard_output.hpp"

#include <cerrno>
#include <system_error>

#include <unistd.h>

namespace oclpp::cli {
namespace {

std::FILE*& results_stream() {
    static std::FILE* stream = stdout;
    return stream;
}

} // namespace

std::FILE* standard_output() {
    return results_stream();
}

void reserve_standard_output() {
    std::FILE* const copy = fdopen(dup(STDOUT_FILENO), "w");
    if (copy == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
    results_stream() = copy;
}

} // namespace oclpp::cli
