// Programs that end with the library's objects or work still about. Usage: at_exit CASE [PLUGIN]
#include "stress/some_work.hpp"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <map>
#include <thread>

using namespace oclpp;
using test::SomeWork;

namespace {

/// Destroyed last. It gives the driver's threads time to trip over what has been destroyed.
const struct Slow {
    ~Slow() { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }
} slow;

/// Made before the library's first call, and so destroyed after all that it and the driver set up.
std::optional<SomeWork> early;

bool in_statics() {
    static const SomeWork late;
    return early.emplace().run() && late.run();
}

bool in_thread_locals() {
    const auto run = [] {
        thread_local const SomeWork work;
        return work.run();
    };
    bool right = false;
    std::thread([&] { right = run(); }).join();
    return right && run();
}

bool in_plugin(const char* path) {
    bool right = true;
    for (const bool close : {true, true, false}) {
        void* plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (plugin == nullptr) {
            std::cerr << dlerror() << '\n';
            return false;
        }
        right = right && reinterpret_cast<bool (*)()>(dlsym(plugin, "run_in_plugin"))();
        if (close) {
            dlclose(plugin);
        }
    }
    return right;
}

/// Launches that the driver has yet to compile, transfers that own their data, continuations, and held
/// commands.
bool leave_queued(const SomeWork& work) {
    static const UserEvent& never = *new UserEvent(work.pq.context());
    set_staging(work.pq.context(), {.mode = StagingMode::always});
    for (std::size_t size = 2; size <= 8; size *= 2) {
        work.add.cmd().global_work_size(64).local_work_size(size).enq();
    }
    for (int round = 0; round < 100; ++round) {
        (void)work.data.write(std::vector<int>(64, round)).enq_async();
        (void)work.data.read_vec_async().then([work](const std::vector<int>&) { work.add.enq(); });
    }
    work.data.fill(1).ewait(never).enq();
    return true;
}

/// It starts none of the library's threads, and leaves while the driver is at work.
bool leave_launched(const SomeWork& work) {
    for (std::size_t size = 1; size <= 4; size *= 2) {
        work.add.cmd().global_work_size(64).local_work_size(size).enq();
    }
    work.pq.queue().flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    return true;
}

/// The child has none of the driver's threads, and so gets errors and must wait for none.
bool in_forked_child() {
    static const SomeWork& work = *new SomeWork;
    work.add.enq();
    work.pq.queue().finish();
    work.add.enq();
    const UserEvent gate(work.pq.context());
    const Future<void> held = Stream(work.pq.context()).marker().ewait(gate).enq_async();
    const pid_t child = fork();
    if (child == 0) {
        // Shorter than the wait for a queue that never ends.
        alarm(20);
        const auto is_refused = [](const Callback<void()>& action) {
            try {
                action();
            } catch (const Error& error) {
                return std::string_view(error.what()).find("fork") != std::string_view::npos;
            }
            return false;
        };
        const bool all = is_refused([] { work.add.enq(); }) &&
                         is_refused([] { (void)work.data.read_vec(); }) &&
                         is_refused([] { work.pq.queue().finish(); }) && is_refused([&] { held.wait(); }) &&
                         is_refused([] { SomeWork(); });
        std::exit(all ? 0 : 1);
    }
    gate.complete();
    held.wait();
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string_view, Callback<bool()>> cases{
        {"statics", in_statics},
        {"thread_locals", in_thread_locals},
        {"forked", in_forked_child},
        {"plugin", [&] { return argc == 3 && in_plugin(argv[2]); }},
        {"launched", [] { return leave_launched(SomeWork()); }},
        {"launched_in_static", [] { return leave_launched(early.emplace()); }},
        {"queued", [] { return leave_queued(SomeWork()); }},
        {"queued_in_static", [] { return leave_queued(early.emplace()); }},
    };
    return argc >= 2 && cases.at(argv[1])() ? 0 : 1;
}
