#include "data/output.hpp"

#include "data/signals.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>

namespace oclpp::data {
namespace fs = std::filesystem;

struct OutputFile::State {
    std::string name;
    fs::path destination;
    /// Empty if there is nothing to rename or to remove.
    fs::path temporary;
    std::ofstream stream;

    void check(std::error_code error) const {
        if (error) {
            throw DataError(fmt::format("cannot write '{}': {}", name, error.message()));
        }
    }
    void check(const std::ios& used) const {
        if (!used) {
            check({errno != 0 ? errno : EIO, std::generic_category()});
        }
    }
};

OutputFile::OutputFile(const std::string& path) : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.name = path;
    state.destination = path;
    std::error_code ignored;
    const fs::file_status old = fs::status(state.destination, ignored);
    if (fs::is_regular_file(old)) {
        // A rename would replace even a file that is protected from writing.
        state.check(std::ofstream(state.destination, std::ios::app));
    }
    if (fs::is_regular_file(old) || !fs::exists(old)) {
        for (int links = 0; links < 40 && fs::is_symlink(state.destination, ignored); ++links) {
            state.destination = state.destination.parent_path() / fs::read_symlink(state.destination);
        }
        std::random_device random;
        state.temporary =
            state.destination.parent_path() / fmt::format("oclpp-{:08x}{:08x}.tmp", random(), random());
        remove_on_signal(state.temporary.string());
    }
    state.stream.open(state.temporary.empty() ? state.destination : state.temporary, std::ios::binary);
    state.check(state.stream);
    if (fs::is_regular_file(old)) {
        fs::permissions(state.temporary, old.permissions(), ignored);
    }
}

OutputFile::OutputFile(OutputFile&& other) noexcept = default;

OutputFile::~OutputFile() {
    if (state_ && !state_->temporary.empty()) {
        state_->stream.close();
        std::error_code ignored;
        fs::remove(state_->temporary, ignored);
    }
}

void OutputFile::check(const std::string& path) {
    // Opening a pipe and closing it would tell its reader that all has been written.
    if (std::error_code ignored; !fs::is_fifo(path, ignored)) {
        const OutputFile trial(path);
    }
}

void OutputFile::write(std::string_view bytes) {
    errno = 0;
    state_->check(state_->stream << bytes);
}

void OutputFile::close() {
    if (state_->stream.is_open()) {
        errno = 0;
        state_->stream.close();
    }
    state_->check(state_->stream);
}

void OutputFile::commit() {
    close();
    if (!state_->temporary.empty()) {
        std::error_code error;
        fs::rename(state_->temporary, state_->destination, error);
        state_->check(error);
        state_->temporary.clear();
    }
}

} // namespace oclpp::data
