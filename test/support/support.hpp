#pragma once

#include <oclpp/oclpp.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <numeric>
#include <sstream>
#include <thread>

namespace oclpp::test {

using namespace std::chrono_literals;
#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

using Floats = std::vector<float>;
using Ints = std::vector<int>;

/// The context that most tests share, on `Device::select()`. Throws if there is no device.
const Context& shared_context();
/// A program of small kernels, listed in support.cpp, built for `context`.
Program common_program(const Context& context = shared_context());

/// A fixture with a queue of its own, which is the only one of the context unless the test makes more.
struct OnQueue {
    Context context = shared_context();
    Queue queue = make_queue();

    [[nodiscard]] Queue make_queue() const { return Queue::builder().context(context).build(); }
    /// One of the common program's.
    [[nodiscard]] Kernel kernel(std::string_view name) const {
        return Kernel::builder().program(common_program(context)).name(name).queue(queue).build();
    }
    /// The kernel "k" of `source`.
    [[nodiscard]] Kernel kernel_of(std::string_view source) const {
        return kernel_of(Program::builder().src(source));
    }
    [[nodiscard]] Kernel kernel_of(const ProgramBuilder& program) const {
        return Kernel::builder().program(program.build(context)).name("k").queue(queue).build();
    }
    template <class T = int>
    [[nodiscard]] Buffer<T> buffer(const std::vector<T>& values) const {
        return Buffer<T>::from_slice(queue, values);
    }
    /// The least offset of a sub-buffer, in ints or floats.
    [[nodiscard]] std::size_t alignment() const { return queue.device().mem_base_addr_align_bytes() / 4; }
    /// Like `skipped`, for tests that take minutes, or a buffer of many `bytes`.
    [[nodiscard]] bool skips_long_test(std::uint64_t bytes = 0) const;
};

/// 0, 1, 2, ...
template <class T = int>
std::vector<T> iota(std::size_t count, T first = 0) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

template <class T>
std::string printed(const T& value) {
    std::ostringstream out;
    out << value;
    return out.str();
}

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Whether `condition` comes true within a time that only a hang exceeds.
bool eventually(const Callback<bool()>& condition);
/// Whether the driver comes to count no map of `memory`. PoCL counts an unmap only after its event has ended.
bool ends_unmapped(const Memory& memory);

/// Reports that the rest of a test can't run on this driver, and why. Returns `lacking`.
bool skipped(bool lacking, std::string_view feature);
/// The same for all of a program's tests, so that it exits as skipped unless one fails.
bool all_skipped(bool lacking, std::string_view feature);
bool were_all_skipped();
/// Whether anything has been skipped since the last call.
bool take_skip();
/// Reports that the rest of a test is left out, if the device's driver is `backend`, for this fault of the
/// driver's. `majors` has the digits of the major versions that have it, or is empty for all.
bool has_fault(Backend backend, std::string_view fault, std::string_view majors = {});

/// A thread that is joined at the end of its life. libc++ 19 has no std::jthread.
struct Thread : std::thread {
    using std::thread::thread;
    Thread(Thread&&) = default;
    Thread& operator=(Thread&&) = default;
    ~Thread() {
        if (joinable()) {
            join();
        }
    }
};

/// An empty folder that is removed afterwards.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    /// Writes a file, making its folders, and gives its path.
    std::filesystem::path write(std::string_view name, std::string_view bytes) const; // NOLINT(*-nodiscard)
    std::filesystem::path path;
};

std::string read_whole(const std::filesystem::path& file);

/// An environment variable's value; empty if it is not set.
std::string variable(const char* name);

/// Sets an environment variable while it lives.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value);
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable();

private:
    const char* name_;
    std::optional<std::string> old_;
};

/// Collects what goes to the error handler while it lives.
class CaughtErrors {
public:
    CaughtErrors();
    CaughtErrors(const CaughtErrors&) = delete;
    CaughtErrors& operator=(const CaughtErrors&) = delete;
    ~CaughtErrors();

    /// The messages so far, a line each.
    [[nodiscard]] std::string text() const;

private:
    struct Log;
    std::shared_ptr<Log> log_;
    ErrorHandler previous_;
};

/// The message of the `E` that `body` throws.
template <class E, class Body>
std::string thrown(Body body) {
    try {
        body();
    } catch (const E& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

void check_parts(const std::string& message, std::initializer_list<std::string_view> parts,
                 Site site = Site::current());

} // namespace oclpp::test

/// Checks that `expression` throws `E` with each of the given parts in its message.
#define CHECK_FAILS_AS(E, expression, ...)                                                                   \
    ::oclpp::test::check_parts(::oclpp::test::thrown<E>([&] { (void)(expression); }), {__VA_ARGS__})
#define CHECK_FAILS(expression, ...) CHECK_FAILS_AS(::oclpp::Error, expression, __VA_ARGS__)
