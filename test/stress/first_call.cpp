// Sixteen threads make the process's first call together.
#include <oclpp/oclpp.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

using namespace oclpp;

int main() {
    std::array<std::vector<Device>, 16> seen;
    std::atomic<std::size_t> ready = 0;
    std::vector<std::thread> threads;
    threads.reserve(seen.size());
    for (std::vector<Device>& devices : seen) {
        threads.emplace_back([&] {
            for (++ready; ready != seen.size();) {
                std::this_thread::yield();
            }
            devices = Device::list();
        });
    }
    std::ranges::for_each(threads, &std::thread::join);
    return !seen[0].empty() && std::ranges::count(seen, Device::list()) == std::ssize(seen) ? 0 : 1;
}
