#include "runtime/schedule/deferred_actions.hpp"

#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/watcher.hpp"
#include "runtime/schedule/workers.hpp"

namespace oclpp::detail {
namespace {

void settle_proxy(Node& node) {
    cl_event proxy = nullptr;
    cl_int status = CL_COMPLETE;
    {
        const Locked lock(graph_mutex);
        proxy = node.listeners.proxy.get();
        status = node.failed() ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE;
    }
    // This is refused, harmlessly, where the user finished the event through its raw handle.
    clSetUserEventStatus(proxy, status);
}

void report_failure(Shared& node) {
    std::exception_ptr error;
    {
        const Locked lock(graph_mutex);
        error = error_of(static_cast<Node&>(node));
    }
    report(error);
}

bool is_error(const std::exception_ptr& exception) noexcept {
    try {
        std::rethrow_exception(exception);
    } catch (const Error&) {
        return true;
    } catch (...) {
        return false;
    }
}

} // namespace

Node::~Node() {
    if (failure.error && !failure.origin && !is_error(failure.error)) {
        // The graph may be locked, and a user's exception may hold a handle whose destructor needs it.
        std::exception_ptr error = std::move(failure.error);
        reporting([&error] { post([kept = std::move(error)] {}); });
    }
}

// NOLINTNEXTLINE(misc-no-recursion): a marker has no actions that make markers
void DeferredActions::send_markers() noexcept {
    while (!markers.empty()) {
        dispatch_marker(markers.pop().as<CommandNode>());
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as above
void DeferredActions::run() noexcept {
    send_markers();
    while (!proxies.empty()) {
        settle_proxy(proxies.pop().as<Node>());
    }
    if (std::exchange(wakes_sleepers, false)) {
        wake_sleepers();
    }
    while (!ready.empty()) {
        dispatch_later(ready.pop().as<CommandNode>());
    }
    if (!to_watch.empty()) {
        give_to_watcher(to_watch, std::exchange(watch_closely, false));
    }
    // A destructor or an error handler of the user's may be slow, so each gets a job of its own.
    while (!retired.empty()) {
        const JobList::Taken taken = retired.pop();
        auto& node = taken.as<CommandNode>();
        closures.push(node.work_job, node,
                      [](Shared& done) { destroy_kept_things(static_cast<CommandNode&>(done)); });
    }
    while (!unreported.empty() && is_service_thread()) {
        const JobList::Taken taken = unreported.pop();
        closures.push(taken.as<Node>().report_job, *taken.subject, report_failure);
    }
    if (!closures.empty()) {
        post(Pool::user, closures);
    }
    while (!unreported.empty()) {
        report_failure(*unreported.pop().subject);
    }
    spent = {};
    spent_maps.clear();
}

void destroy_kept_things(CommandNode& node) noexcept {
    const Locked lock(graph_mutex);
    if (node.stage != Stage::done || node.kept.empty()) {
        return;
    }
    node.destroyer = this_thread_tag();
    {
        KeptThings things = std::exchange(node.kept, {});
        const Unlocked unlocked(graph_mutex);
        things = {};
    }
    node.destroyer = nullptr;
    if (node.listeners.sleeper) {
        wake_sleepers();
    }
}

std::exception_ptr error_of(const Node& node) noexcept {
    try {
        if (node.failure.skipped) {
            return std::make_exception_ptr(Error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                                                 cat(step_prefix(node.step), node.name,
                                                     " was skipped, because what it depends on failed:\n  ",
                                                     as_error(node.failure.error).what()),
                                                 node.site));
        }
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the bare cause will do
    }
    return node.failure.error;
}

} // namespace oclpp::detail
