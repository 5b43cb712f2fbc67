#include "results/progress.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include <unistd.h>

namespace oclpp::cli {
namespace {

/// The line that progress is shown on. It is wiped with spaces, which every terminal understands.
class StatusLine {
public:
    /// Replaces what is shown. `lasting` stays on the screen, above it.
    void show(const std::string& text, const std::string& lasting = {}) {
        const std::scoped_lock lock(mutex_);
        const std::size_t old = std::exchange(width_, text.size());
        const std::string wipe = old == 0 ? "" : fmt::format("\r{:{}}\r", "", old);
        (void)std::fputs((wipe + lasting + text).c_str(), stderr);
    }

private:
    std::mutex mutex_;
    std::size_t width_ = 0;
};

StatusLine& status_line() {
    static StatusLine line;
    return line;
}

} // namespace

Progress::Progress(std::string label, std::size_t total) : label_(std::move(label)), total_(total) {
    if (isatty(fileno(stderr)) != 0) {
        thread_ = std::thread([this] { show_until_over(); });
    }
}

Progress::~Progress() {
    if (thread_.joinable()) {
        std::unique_lock lock(mutex_);
        over_ = true;
        lock.unlock();
        ended_.notify_one();
        thread_.join();
    }
}

void Progress::show_until_over() {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    // Work that ends within the first pause is not worth a flicker.
    for (auto pause = 500ms; !ended_.wait_for(lock, pause, [this] { return over_; }); pause = 200ms) {
        const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - start;
        const double percent =
            total_ == 0 ? 0 : 100 * static_cast<double>(done_) / static_cast<double>(total_);
        // A line that wraps could not be wiped.
        status_line().show(fmt::format("{:.50}: {}{:.1f} s", label_,
                                       total_ == 0 ? "" : fmt::format("{:.0f}%, ", percent), passed.count()));
    }
    status_line().show("");
}

void tell(const std::string& text) {
    status_line().show("", fmt::format("oclpp: {}\n", text));
}

void note(const std::string& text) {
    tell("note: " + text);
}

} // namespace oclpp::cli
