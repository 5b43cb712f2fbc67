#pragma once

#include "base/assert.hpp"

#include <oclpp/base/callback.hpp>

namespace oclpp::detail {

/// A place in a JobList. It is a member of the object that it is about, so that listing the object allocates
/// nothing. That is why the graph can move on when memory has run out.
struct Job {
    using Function = void (*)(Shared& subject);

    Job* next = nullptr;
    /// Null unless the job is in a list.
    Ref<Shared> subject;
    Function function = nullptr;
};

/// Objects in order of arrival, each kept alive, and each with a function to call on it.
class JobList {
public:
    struct Taken {
        void run() const { function(*subject); }
        template <class Subject>
        [[nodiscard]] Subject& as() const {
            return static_cast<Subject&>(*subject);
        }

        Ref<Shared> subject;
        Job::Function function = nullptr;
    };

    constexpr JobList() = default;
    JobList(const JobList&) = delete;
    JobList& operator=(const JobList&) = delete;
    ~JobList() {
        while (!empty()) {
            pop();
        }
    }

    [[nodiscard]] bool empty() const noexcept { return first_ == nullptr; }

    void push(Job& job, Shared& subject, Job::Function function = nullptr) noexcept {
        OCLPP_ASSERT(!job.subject);
        job = {nullptr, Ref<Shared>(&subject), function};
        (empty() ? first_ : last_->next) = &job;
        last_ = &job;
    }

    /// Adds a job that calls `closure`. This does allocate.
    void push(Callback<void()> closure) {
        using Task = Box<std::pair<Job, Callback<void()>>>;
        const auto task = make_ref<Task>(Job(), std::move(closure));
        push(task->value.first, *task, [](Shared& subject) { static_cast<Task&>(subject).value.second(); });
    }

    /// Moves all of `other` to the end of this list.
    void append(JobList& other) noexcept {
        if (!other.empty()) {
            (empty() ? first_ : last_->next) = std::exchange(other.first_, nullptr);
            last_ = other.last_;
        }
    }

    Taken pop() noexcept {
        OCLPP_ASSERT(!empty());
        Job& job = *std::exchange(first_, first_->next);
        return {std::move(job.subject), job.function};
    }

private:
    Job* first_ = nullptr;
    Job* last_ = nullptr;
};

} // namespace oclpp::detail
