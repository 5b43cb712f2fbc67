#include "data/signals.hpp"

#include <atomic>
#include <csignal>

#include <unistd.h>

namespace oclpp::data {
namespace {

/// A list that only grows, so that a handler can walk it at any moment.
struct TemporaryFile {
    std::string path;
    const TemporaryFile* next;
};

// NOLINTNEXTLINE(*-non-const-global-variables): a handler has no other way to it
std::atomic<const TemporaryFile*> temporary_files = nullptr;

extern "C" void remove_temporary_files(int signal) {
    // NOLINTBEGIN(*-signal-handler, cert-*): neither the load nor unlink takes a lock
    for (const TemporaryFile* file = temporary_files.load(); file != nullptr; file = file->next) {
        unlink(file->path.c_str());
    }
    // NOLINTEND(*-signal-handler, cert-*)
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
}

void catch_signal(int signal) {
    // A signal that is ignored, as under nohup, stays so.
    if (std::signal(signal, remove_temporary_files) == SIG_IGN) {
        (void)std::signal(signal, SIG_IGN);
    }
}

} // namespace

void remove_on_signal(std::string path) {
    if (temporary_files.exchange(new TemporaryFile{std::move(path), temporary_files.load()}) != nullptr) {
        return;
    }
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
#ifndef _WIN32
    for (const int signal : {SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2}) {
        catch_signal(signal);
    }
#endif
}

} // namespace oclpp::data
