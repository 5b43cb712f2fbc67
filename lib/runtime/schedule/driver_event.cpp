#include "runtime/schedule/driver_event.hpp"

#include "base/check.hpp"
#include "base/sleep.hpp"

namespace oclpp::detail {

cl_int execution_status(cl_event event) noexcept {
    // Taking a transient failure for the command's end would free host memory that the device still uses.
    constexpr int tries = 20;
    for (int tried = 1;; ++tried) {
        cl_int status = CL_QUEUED;
        const cl_int asked =
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
        if (asked == CL_SUCCESS || tried == tries) {
            return asked == CL_SUCCESS ? status : asked;
        }
        nap(std::chrono::milliseconds(1));
    }
}

cl_int final_status(cl_event event, WaitMode mode) noexcept {
    const auto sleep_until_over = [event] {
        cl_int status = CL_QUEUED;
        for (const auto start = Clock::now(); (status = execution_status(event)) > CL_COMPLETE;) {
            nap(nap_after(start));
        }
        return status;
    };
    if (mode == WaitMode::sleep) {
        return sleep_until_over();
    }
    const cl_int waited = clWaitForEvents(1, &event);
    const cl_int status = execution_status(event);
    if (status > CL_COMPLETE && waited != CL_SUCCESS) {
        // The wait itself failed. The device may still be using host memory, so the caller must not go yet.
        return sleep_until_over();
    }
    return status < CL_COMPLETE ? status : waited;
}

void wait_for_driver(cl_command_queue queue, cl_event event, WaitMode mode) {
    clFlush(queue);
    check(final_status(event, mode), "a command on the device");
}

} // namespace oclpp::detail
