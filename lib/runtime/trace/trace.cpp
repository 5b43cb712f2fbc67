#include "base/files.hpp"
#include "base/immortal.hpp"
#include "runtime/event_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/direct.hpp"
#include "runtime/shutdown.hpp"
#include "runtime/trace/trace_report.hpp"
#include "runtime/trace/tracing.hpp"

#include <oclpp/runtime/trace.hpp>

#include <algorithm>
#include <cstdio>
#include <map>

namespace oclpp {
using namespace detail;

std::atomic<bool> detail::tracing_is_on = false;

/// The commands of one trace.
class detail::Recording final : public Shared {
public:
    void add(const Ref<Node>& node, const Operation& run, Clock::time_point start) {
        const QueueState& queue = state_of(run.queue);
        std::unique_lock lock(mutex_);
        const std::size_t index = entries_.size();
        entries_.push_back({.span = {.name = run.plan.name,
                                     .label = run.extras ? run.extras->value.label : "",
                                     .queue = queue.number,
                                     .device = queue.device().name,
                                     .bytes = run.plan.bytes,
                                     .start = start - origin_},
                            .node = node,
                            .in_order = queue.core->in_order});
        lock.unlock();
        when_settled(*node, [self = Ref<Recording>(this), index] { self->close(index); });
    }

    /// Waits for the commands recorded so far, and gives them in the order of their starts.
    std::vector<Span> spans() {
        std::unique_lock lock(mutex_);
        const std::size_t count = entries_.size();
        lock.unlock();
        for (std::size_t index = 0; index < count; ++index) {
            close(index);
        }
        lock.lock();
        std::vector<Entry> entries(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(count));
        lock.unlock();
        return on_one_clock(entries);
    }

private:
    struct Entry {
        Span span;
        /// Until it is closed.
        Ref<Node> node;
        bool in_order = false;
        EventTimes device = {};
    };

    void close(std::size_t index) {
        std::unique_lock lock(mutex_);
        const Ref<Node> node = entries_[index].node;
        lock.unlock();
        if (!node) {
            return;
        }
        wait_until_settled(*node, WaitMode::sleep);
        const auto seen = Clock::now() - origin_;
        const bool failed = status_of(*node) == EventStatus::failed;
        std::optional<EventTimes> times;
        if (!failed && has_times(*node)) {
            reporting([&] { times = times_of(*node); });
        }
        lock.lock();
        Entry& entry = entries_[index];
        if (std::exchange(entry.node, {})) {
            entry.span.failed = failed;
            // Some drivers answer with small constants.
            entry.span.device_timed = times && times->queued.count() > 1000;
            entry.device = times.value_or(EventTimes{});
            entry.span.duration = failed ? Clock::duration() : seen - entry.span.start;
        }
    }

    /// A command is queued just after the host notes the time, so the largest difference between the two
    /// is the best estimate of the offset between a queue's clock and the host's.
    static std::vector<Span> on_one_clock(std::vector<Entry>& entries) {
        using std::chrono::nanoseconds;
        std::map<std::size_t, nanoseconds> offsets;
        for (const Entry& entry : entries) {
            if (entry.span.device_timed) {
                const nanoseconds offset = entry.span.start - entry.device.queued;
                nanoseconds& best = offsets.try_emplace(entry.span.queue, offset).first->second;
                best = std::max(best, offset);
            }
        }
        std::map<std::size_t, nanoseconds> busy_until;
        std::vector<Span> spans;
        for (Entry& entry : entries) {
            Span& span = entry.span;
            if (span.device_timed) {
                span.start = entry.device.started + offsets[span.queue];
                span.duration = entry.device.ended - entry.device.started;
            }
            if (entry.in_order) {
                const nanoseconds end = std::max(span.start + span.duration, busy_until[span.queue]);
                span.start = std::max(span.start, std::exchange(busy_until[span.queue], end));
                span.duration = end - span.start;
            }
            spans.push_back(std::move(span));
        }
        std::ranges::sort(spans, {}, [](const Span& span) { return std::pair(span.start, span.duration); });
        return spans;
    }

    Clock::time_point origin_ = Clock::now();
    std::mutex mutex_;
    std::vector<Entry> entries_;
};

namespace {

/// The traces that are on.
struct Recordings {
    std::mutex mutex;
    std::vector<Ref<Recording>> list;
};

Recording& require_recording(const Ref<Recording>& recording) {
    if (!recording) {
        throw_empty(CL_INVALID_VALUE, "Trace");
    }
    return *recording;
}

} // namespace

void detail::add_to_traces(const Ref<Node>& node, const Operation& run, Clock::time_point start) noexcept {
    reporting([&] {
        auto& recordings = immortal<Recordings>();
        const std::scoped_lock lock(recordings.mutex);
        for (const Ref<Recording>& recording : recordings.list) {
            recording->add(node, run, start);
        }
    });
}

void detail::start_tracing_from_environment() {
    static std::once_flag once;
    std::call_once(once, [] {
        if (const std::string file = environment("OCLPP_TRACE"); !file.empty()) {
            reporting([&] {
                static Trace& trace = *new Trace(file, {});
                at_shutdown(ShutdownStep::write_trace, [] {
                    trace.stop({});
                    (void)std::fputs(trace.summary().c_str(), stderr);
                });
                prepare_shutdown();
            });
        }
    });
}

Trace::Trace() : Trace(Path(), {}) {}

Trace::Trace(const Path& file, Site site) : recording_(make_ref<Recording>()) {
    if (!file.string().empty()) {
        // Made absolute, since the working folder may change before the trace ends.
        file_ = std::filesystem::absolute(native(file));
        // This tells of a bad path at once. A pipe takes only one trace.
        if (!is_special_file(native(file_))) {
            located(site, [&] { replace_file(native(file_), trace_json({})); });
        }
    }
    auto& recordings = immortal<Recordings>();
    const std::scoped_lock lock(recordings.mutex);
    recordings.list.push_back(recording_);
    ++demands_for_nodes;
    tracing_is_on = true;
}

Trace::~Trace() {
    reporting([this] { stop({}); });
}

void Trace::stop(Site site) {
    auto& recordings = immortal<Recordings>();
    std::unique_lock lock(recordings.mutex);
    const bool was_on = std::erase(recordings.list, recording_) != 0;
    demands_for_nodes -= was_on ? 1 : 0;
    tracing_is_on = !recordings.list.empty();
    lock.unlock();
    if (was_on && !file_.string().empty()) {
        located(site, [&] { replace_file(native(file_), json()); });
    }
}

std::string Trace::json() const {
    return trace_json(require_recording(recording_).spans());
}

std::string Trace::summary() const {
    return trace_summary(require_recording(recording_).spans());
}

} // namespace oclpp
