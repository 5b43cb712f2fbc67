#include "runtime/schedule/issue.hpp"

#include "runtime/schedule/driver_event.hpp"

namespace oclpp::detail {

void Issue::wait_for_calls() const noexcept {
    if (last_) {
        clFlush(queue_.handle.get());
        final_status(last_.get(), WaitMode::driver);
    } else {
        clFinish(queue_.handle.get());
    }
}

void Issue::wait_instead() const {
    for (cl_event event : waits_) {
        final_status(event, WaitMode::driver);
    }
    check(clFinish(queue_.handle.get()), "clFinish");
}

void Issue::fence(Plan::Fence kind) {
    if (queue_.in_order) {
        marker();
        return;
    }
    // Given a wait list, a fence on an out-of-order queue waits for nothing else, so it takes two calls.
    if (!waits_.empty()) {
        marker();
    }
    const auto enqueue =
        kind == Plan::Fence::barrier ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList;
    call("enqueueing a marker or barrier",
         [&](cl_command_queue queue, cl_uint, const cl_event*, cl_event* event) {
             return enqueue(queue, 0, nullptr, event);
         });
}

void Issue::marker() {
    Handle<cl_event> finished;
    cl_event only = nullptr;
    if (!queue_.in_order && !called_ && waits_.empty()) {
        // With an empty list it would wait for the whole queue.
        finished = create("clCreateUserEvent", clCreateUserEvent, queue_.context->handle.get());
        only = finished.get();
        check(clSetUserEventStatus(only, CL_COMPLETE), "clSetUserEventStatus");
    }
    call("clEnqueueMarkerWithWaitList",
         [&](cl_command_queue queue, cl_uint count, const cl_event* waits, cl_event* event) {
             return finished ? clEnqueueMarkerWithWaitList(queue, 1, &only, event)
                             : clEnqueueMarkerWithWaitList(queue, count, waits, event);
         });
}

} // namespace oclpp::detail
