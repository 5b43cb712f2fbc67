#pragma once

#include "data/array.hpp"

#include <memory>

namespace oclpp::data {

/// A file that is written piece by piece under a temporary name, and is renamed to `path` at `commit`. Until
/// then an old file stays whole, and destruction or a signal removes the new one. The old file's permissions
/// carry over, a symbolic link is followed, and a device or a pipe is written directly. All functions throw
/// DataError, with the system's reason.
class OutputFile {
public:
    explicit OutputFile(const std::string& path);
    OutputFile(OutputFile&& other) noexcept;
    OutputFile& operator=(OutputFile&&) = delete;
    ~OutputFile();

    /// Throws if `path` could not be written now, and changes nothing.
    static void check(const std::string& path);

    void write(std::string_view bytes);
    /// Ends the writing. After it, `commit` needs no more room on the disk.
    void close();
    void commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace oclpp::data
