#include "support/support.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>

namespace oclpp::test {
namespace {

bool program_skipped = false;
std::atomic<bool> case_skipped = false;

/// Null removes it.
void set_variable(const char* name, const char* value) {
#ifdef _WIN32
    const auto wide = [](std::string_view text) {
        return std::filesystem::path(std::u8string(text.begin(), text.end()));
    };
    _wputenv_s(wide(name).c_str(), wide(value != nullptr ? value : "").c_str());
#else
    value != nullptr ? setenv(name, value, 1) : unsetenv(name);
#endif
}

constexpr const char* common_source = R"(
kernel void saxpy(global float* y, global const float* x, float a) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
kernel void add(global int* data, int amount) { data[get_global_id(0)] += amount; }
kernel void blend(global uint* to, global const uint* from, uint salt) {
    size_t i = get_global_id(0);
    to[i] = to[i] * 31u + from[i] + salt;
}
kernel void spin(global uint* out, uint rounds) {
    uint x = out[0];
    for (uint i = 0; i < rounds; ++i) x = (x ^ (x >> 7)) * 1664525u + i;
    out[0] = x;
}
kernel void nothing(void) {}
)";

} // namespace

const Context& shared_context() {
    static const Context& context = *new Context(Context::builder().build());
    return context;
}

Program common_program(const Context& context) {
    const auto build = [&] { return Program::builder().src(common_source).build(context); };
    if (context != shared_context()) {
        return build();
    }
    static const Program& program = *new Program(build());
    return program;
}

bool eventually(const Callback<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(1ms);
    }
    return true;
}

bool ends_unmapped(const Memory& memory) {
    return eventually([&] { return memory.mem_info<MemInfo::map_count>() == 0; });
}

bool skipped(bool lacking, std::string_view feature) {
    if (lacking) {
        std::cout << "skipped: needs " << feature << '\n';
        case_skipped = true;
    }
    return lacking;
}

bool has_fault(Backend backend, std::string_view fault, std::string_view majors) {
    const Device device = shared_context().device();
    const std::string version = device.driver_version();
    const bool applies = device.platform().backend() == backend &&
                         (majors.empty() || has(majors, version.substr(0, version.find('.'))));
    if (applies) {
        std::cout << "skipped: " << backend << ' ' << fault << '\n';
        case_skipped = true;
    }
    return applies;
}

bool OnQueue::skips_long_test(std::uint64_t bytes) const {
    return skipped(variable("OCLPP_TEST_LONG") != "1", "OCLPP_TEST_LONG=1") ||
           skipped(queue.device().max_alloc_bytes() < bytes,
                   "a buffer of " + std::to_string(bytes) + " bytes");
}

bool all_skipped(bool lacking, std::string_view feature) {
    program_skipped = program_skipped || lacking;
    return skipped(lacking, feature);
}

bool take_skip() {
    return case_skipped.exchange(false);
}

bool were_all_skipped() {
    return program_skipped;
}

TempFolder::TempFolder()
    : path(std::filesystem::temp_directory_path() /
           ("oclpp-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

std::filesystem::path TempFolder::write(std::string_view name, std::string_view bytes) const {
    std::filesystem::path file = path / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

std::string read_whole(const std::filesystem::path& file) {
    return printed(std::ifstream(file, std::ios::binary).rdbuf());
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) {
        old_ = old;
    }
    set_variable(name, value.c_str());
}

ScopedVariable::~ScopedVariable() {
    set_variable(name_, old_ ? old_->c_str() : nullptr);
}

struct CaughtErrors::Log {
    std::mutex mutex;
    std::string text;
};

CaughtErrors::CaughtErrors()
    : log_(std::make_shared<Log>()), previous_(set_error_handler([log = log_](const Error& error) {
          const std::scoped_lock lock(log->mutex);
          log->text += std::string(error.what()) + '\n';
      })) {}

CaughtErrors::~CaughtErrors() {
    set_error_handler(previous_);
}

std::string CaughtErrors::text() const {
    const std::scoped_lock lock(log_->mutex);
    return log_->text;
}

void check_parts(const std::string& message, std::initializer_list<std::string_view> parts, Site site) {
    for (const std::string_view part : parts) {
        CHECK_MESSAGE(has(message, part), std::string(site.file_name()), ":", site.line(), ": no '",
                      std::string(part), "' in: ", message);
    }
}

} // namespace oclpp::test
