#include "runtime/queue_state.hpp"

#include "base/registry.hpp"
#include "driver/query.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/late_release.hpp"
#include "runtime/schedule/tracker.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/shutdown.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

std::size_t next_queue_number() {
    static std::atomic<std::size_t> count = 0;
    return ++count;
}

} // namespace

QueueState::QueueState(Handle<cl_command_queue> raw)
    : handle(raw.get()), lane(std::make_shared<Lane>()), number(next_queue_number()) {
    const auto properties =
        query<cl_command_queue_properties>(clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
    lane->handle = std::move(raw);
    lane->in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    lane->profiling = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    lane->open = true;
    const Context owner = Context::retain(query<cl_context>(clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT));
    context = Internals::state(owner);
    Device own = Device::retain(query<cl_device_id>(clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE));
    // For a foreign context, one driver lists a sub-device's parent.
    while (std::ranges::count(context->devices, own, &DeviceFacts::device) == 0 && own.parent()) {
        own = own.parent();
    }
    device_index = context->index_of(own);

    const std::scoped_lock roster(context->roster_mutex);
    if (context->queues.size() == 1) {
        QueueState& other = *context->queues.front();
        const std::scoped_lock lock(other.mutex);
        other.solo = false;
        other.seal();
    }
    solo = context->queues.empty() && lane->in_order;
    context->queues.push_back(this);
}

QueueState::~QueueState() {
    Registry<QueueState>::remove(handle, this);
    {
        const std::scoped_lock roster(context->roster_mutex);
        reporting([this] {
            finish_before_exit(*this);
            seal();
            if (!lane->in_order && device().quirks.queues_must_outlive_commands) {
                release_after_its_commands(*lane);
            }
        });
        std::erase(context->queues, this);
        if (context->queues.size() == 1) {
            context->queues.front()->solo = context->queues.front()->lane->in_order;
        }
    }
    clFlush(handle);

    Aftermath after;
    const auto lock = lock_graph();
    lane->open = false;
    for (const Ref<Node>& node : std::exchange(lane->failed, {})) {
        if (!node->claimed) {
            report_unheard(*node, after);
        }
    }
}

const Ref<Node>& QueueState::open_stand_in() {
    if (!stand_in) {
        stand_in = make_ref<Node>();
        stand_in->name = "an earlier command";
        stand_in->lane = lane;
        stand_in->stage = Stage::sent;
    }
    return stand_in;
}

void QueueState::seal() {
    token = 0;
    if (!stand_in) {
        return;
    }
    cl_event marker = nullptr;
    if (clEnqueueMarkerWithWaitList(handle, 0, nullptr, &marker) != CL_SUCCESS) {
        marker = nullptr;
        check(clFinish(handle), "clFinish");
    }
    const Ref<Node> node = std::move(stand_in);
    const auto lock = lock_graph();
    node->event = Handle<cl_event>::adopt(marker);
    node->sequence = ++lane->sent_count;
    node->stage = marker != nullptr ? Stage::sent : Stage::done;
}

void QueueState::drain(WaitMode mode) {
    if (mode == WaitMode::sleep || device().quirks.finish_misses_flushed_work) {
        Issue issue(*this, {}, Issue::Wants::event);
        issue.fence(Plan::Fence::marker);
        wait_for_driver(handle, issue.last().get(), mode);
    }
    check(clFinish(handle), "clFinish");
}

void QueueState::add_held(Node& node, Plan::Fence kind) {
    held.insert(&node);
    if (lane->in_order || kind == Plan::Fence::barrier) {
        held_fence = &node;
    }
    if (kind == Plan::Fence::barrier) {
        barrier = Ref<Node>(&node);
    }
    if (!lane->in_order) {
        if (kind != Plan::Fence::none) {
            held_in_front = {};
        }
        held_in_front.insert(&node);
    }
}

void QueueState::forget_held(Node& node) {
    held.erase(&node);
    if (held_fence == &node) {
        held_fence = nullptr;
    }
    held_in_front.erase(&node);
}

void QueueState::order_behind_held(Plan::Fence kind, std::vector<Edge>& edges) {
    if (barrier && (barrier->failure ? barrier->failure->received || barrier->failure->reported
                                     : barrier->stage != Stage::held)) {
        barrier = {};
    }
    if (barrier) {
        edges.push_back({.from = barrier, .bond = Bond::data});
    }
    if (!lane->in_order && kind != Plan::Fence::none) {
        for (Node* node : held_in_front) {
            edges.push_back({.from = Ref<Node>(node)});
        }
    } else if (held_fence != nullptr) {
        edges.push_back({.from = Ref<Node>(held_fence)});
    }
}

std::vector<Ref<Node>> users_with_events(const Tracker& tracker, ContextState& context) {
    auto lock = lock_graph();
    std::vector<Ref<Node>> users = tracker.users();
    const bool eventless = std::ranges::any_of(
        users, [](const Ref<Node>& node) { return node->stage == Stage::sent && !node->event; });
    lock.unlock();
    if (eventless) {
        const std::scoped_lock roster(context.roster_mutex);
        for (QueueState* queue : context.queues) {
            const std::scoped_lock queue_lock(queue->mutex);
            queue->seal();
        }
    }
    return users;
}

} // namespace oclpp::detail
