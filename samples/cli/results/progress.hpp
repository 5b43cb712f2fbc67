#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace oclpp::cli {

/// One stage of the work. If it lasts and standard error is a terminal, a line there shows how far it is, or
/// else for how long it has run, and is wiped at the end.
class Progress {
public:
    explicit Progress(std::string label, std::size_t total = 0);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void advance(std::size_t amount = 1) { done_.fetch_add(amount, std::memory_order_relaxed); }

private:
    void show_until_over();

    std::string label_;
    std::size_t total_;
    std::atomic<std::size_t> done_ = 0;
    std::mutex mutex_;
    std::condition_variable ended_;
    bool over_ = false;
    std::thread thread_;
};

/// Prints a message on standard error, on a line of its own.
void tell(const std::string& text);
/// The same for a remark that needs no action.
void note(const std::string& text);

} // namespace oclpp::cli
