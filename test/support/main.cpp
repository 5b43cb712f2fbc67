#ifdef __MINGW32__
// mingw frees a thread's storage before it runs the destructors of what is in it.
#define DOCTEST_THREAD_LOCAL
#endif
#define DOCTEST_CONFIG_IMPLEMENT
#include "support/support.hpp"

#include <iostream>

namespace {

bool ran_no_case = false;

/// doctest counts a case that ends early as passed. This prints how many did, in whole or in part.
class SkipCounter : public doctest::IReporter {
public:
    explicit SkipCounter(const doctest::ContextOptions& /*options*/) {}

    void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
        int& unless_failed = oclpp::test::take_skip() ? skipped_ : passed_;
        ++(stats.testCaseSuccess ? unless_failed : failed_);
    }
    void test_run_end(const doctest::TestRunStats& /*stats*/) override {
        std::cout << "cases: " << passed_ << " passed, " << failed_ << " failed, " << skipped_
                  << " skipped\n";
        ran_no_case = passed_ + failed_ + skipped_ == 0;
    }

    void report_query(const doctest::QueryData& /*data*/) override {}
    void test_run_start() override {}
    void test_case_start(const doctest::TestCaseData& /*data*/) override {}
    void test_case_reenter(const doctest::TestCaseData& /*data*/) override {}
    void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
    void test_case_skipped(const doctest::TestCaseData& /*data*/) override {}
    void subcase_start(const doctest::SubcaseSignature& /*signature*/) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData& /*data*/) override {}
    void log_message(const doctest::MessageData& /*data*/) override {}

private:
    int passed_ = 0;
    int failed_ = 0;
    int skipped_ = 0;
};

} // namespace

int main(int argc, char** argv) {
    // An error that no test expected must not pass in silence.
    static std::atomic<bool> unexpected = false;
    oclpp::set_error_handler([](const oclpp::Error& error) {
        std::cerr << "unexpected error: " << error.what() << '\n';
        unexpected = true;
    });
    doctest::registerReporter<SkipCounter>("skips", 1, false);
    const int result = doctest::Context(argc, argv).run();
    // Otherwise a filter would go on passing after the cases that it names have been renamed.
    if (ran_no_case) {
        std::cerr << "no case was run\n";
        return 1;
    }
    if (unexpected || result != 0) {
        return 1;
    }
    constexpr int skipped_status = 77;
    return oclpp::test::were_all_skipped() ? skipped_status : 0;
}
