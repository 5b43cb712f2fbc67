#pragma once

#include <atomic>
#include <string>
#include <thread>

namespace oclpp::cli {

/// One stage of the work. If it lasts and standard error is a terminal, a line there shows how far it is, or
/// else for how long it has run, and is wiped at the end.
class Progress {
public:
    explicit Progress(std::string label, std::size_t total = 0);

    void advance(std::size_t amount = 1) { done_.fetch_add(amount, std::memory_order_relaxed); }

private:
    void show_until(const std::stop_token& stop) const;

    std::string label_;
    std::size_t total_;
    std::atomic<std::size_t> done_ = 0;
    std::jthread painter_;
};

/// Prints a remark on standard error, on a line of its own.
void note(const std::string& text);

} // namespace oclpp::cli
