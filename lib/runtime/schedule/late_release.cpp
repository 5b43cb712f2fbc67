#include "runtime/schedule/late_release.hpp"

#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/workers.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

Handle<cl_event> marker_on(const Lane& lane) {
    cl_event marker = nullptr;
    check(clEnqueueMarkerWithWaitList(lane.handle.get(), 0, nullptr, &marker), "clEnqueueMarkerWithWaitList");
    clFlush(lane.handle.get());
    return Handle<cl_event>::adopt(marker);
}

bool is_over(const Handle<cl_event>& marker) {
    return execution_status(marker.get()) <= CL_COMPLETE;
}

class Reaper {
public:
    void add(std::shared_ptr<const void> kept, std::vector<Handle<cl_event>> markers) {
        const std::scoped_lock lock(mutex_);
        arrivals_.emplace_back(std::move(kept), std::move(markers));
        if (!running_) {
            post([this] { run(); });
            running_ = true;
        }
    }

private:
    using Entry = std::pair<std::shared_ptr<const void>, std::vector<Handle<cl_event>>>;

    void run() {
        std::vector<Entry> waiting;
        std::unique_lock lock(mutex_);
        while (!arrivals_.empty() || !waiting.empty()) {
            std::ranges::move(std::exchange(arrivals_, {}), std::back_inserter(waiting));
            lock.unlock();
            const auto over = std::ranges::partition(
                waiting, [](const Entry& entry) { return !std::ranges::all_of(entry.second, is_over); });
            // The driver lets go of a launch some time after it reports its end, and tells nobody.
            nap(std::chrono::milliseconds(20));
            waiting.erase(over.begin(), over.end());
            lock.lock();
        }
        running_ = false;
    }

    std::mutex mutex_;
    std::vector<Entry> arrivals_;
    bool running_ = false;
};

} // namespace

void LateRelease::note(const std::shared_ptr<Lane>& lane) {
    if (std::ranges::count(lanes_, lane) != 0) {
        return;
    }
    std::erase_if(markers_, is_over);
    for (const std::shared_ptr<Lane>& old : lanes_) {
        if (old.use_count() == 1) {
            markers_.push_back(marker_on(*old));
        }
    }
    std::erase_if(lanes_, [](const std::shared_ptr<Lane>& old) { return old.use_count() == 1; });
    lanes_.push_back(lane);
}

void LateRelease::release(Handle<cl_kernel> kernel) const {
    if (!kernel || lanes_.empty()) {
        return;
    }
    std::vector<Handle<cl_event>> markers = markers_;
    for (const std::shared_ptr<Lane>& lane : lanes_) {
        markers.push_back(marker_on(*lane));
    }
    immortal<Reaper>().add(std::make_shared<Handle<cl_kernel>>(std::move(kernel)), std::move(markers));
}

void release_after_its_commands(const Lane& lane) {
    immortal<Reaper>().add(std::make_shared<Handle<cl_command_queue>>(lane.handle), {marker_on(lane)});
}

} // namespace oclpp::detail
