#include "data/signals.hpp"

#include <atomic>
#include <csignal>

#include <unistd.h>

namespace oclpp::data {
namespace {

/// A list that only grows, so that a handler can walk it at any moment.
struct DoomedFile {
    std::string path;
    const DoomedFile* next;
};

std::atomic<const DoomedFile*> doomed_files =
    nullptr; // NOLINT(*-non-const-global-variables): a handler has no other way to it

extern "C" void remove_doomed_files(int signal) {
    for (const DoomedFile* file = doomed_files.load(); file != nullptr;
         file = file->next) {       // NOLINT(*-signal-handler, cert-*): it takes no lock
        unlink(file->path.c_str()); // NOLINT(*-signal-handler, cert-*)
    }
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
}

void catch_signal(int signal) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, remove_doomed_files) == SIG_IGN) {
        (void)std::signal(signal, SIG_IGN);
    }
}

} // namespace

void remove_on_signal(std::string path) {
    if (doomed_files.exchange(new DoomedFile{std::move(path), doomed_files.load()}) != nullptr) {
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
