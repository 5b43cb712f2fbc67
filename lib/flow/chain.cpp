#include "base/builder_settings.hpp"
#include "flow/chain_run.hpp"

#include <oclpp/flow/chain.hpp>
#include <oclpp/runtime/marker.hpp>

namespace oclpp {
using namespace detail;

Chain::Chain() = default;
Chain::Chain(Chain&& other) noexcept = default;
Chain::~Chain() = default;

Chain::Chain(Queue queue) : queue_(std::move(queue)) {}

Chain::Chain(const Chain& other) : queue_(other.queue_), events_(other.events_) {
    for (const OperationPtr& step : other.steps_) {
        append(*step);
    }
}

Chain& Chain::operator=(Chain other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(events_, other.events_);
    std::swap(steps_, other.steps_);
    std::swap(cache_, other.cache_);
    return *this;
}

void Chain::append(const Operation& step) {
    append(OperationPtr(step.clone()));
}

void Chain::append(OperationPtr step) {
    if (!cache_ || cache_->has_run) {
        cache_ = make_ref<ChainCache>();
    }
    steps_.push_back(std::move(step));
}

void Chain::append(const Chain& other) {
    if (other.steps_.empty() && other.events_) {
        const MarkerCmd marker = other.marker_for_events();
        append(*Internals::state(marker));
    }
    // By index and to a fixed count, since `other` may be this chain.
    const std::size_t count = other.steps_.size();
    for (std::size_t index = 0; index < count; ++index) {
        append(*other.steps_[index]);
        Operation& step = *steps_.back();
        if (other.queue_ && !std::exchange(step.own_queue, true)) {
            step.queue = other.queue_;
        }
        if (index == 0) {
            add_waits(step, settings_of(other.events_));
        }
        if (index + 1 == count) {
            add_fills(step, settings_of(other.events_));
        }
    }
}

Chain& Chain::ewait(const Event& event) & {
    edit(events_).waits.push_back(event);
    return *this;
}

Chain& Chain::ewait(const EventList& list) & {
    edit(events_).wait_lists.push_back(list);
    return *this;
}

Chain& Chain::enew(const Event& event) & {
    edit(events_).fills.push_back(event);
    return *this;
}

Chain& Chain::enew(const EventList& list) & {
    edit(events_).fill_lists.push_back(list);
    return *this;
}

MarkerCmd Chain::marker_for_events() const {
    if (!queue_) {
        refuse(CL_INVALID_COMMAND_QUEUE,
               "a chain with no steps needs a queue for its ewait or enew; make it with Chain(queue)");
    }
    MarkerCmd marker = queue_.marker();
    Internals::state(marker)->extras = events_;
    Internals::state(marker)->own_queue = true;
    return marker;
}

void Chain::enq(Site site) const {
    // A single step has nothing to be checked along with, so even its first run can be a replay.
    if (steps_.size() == 1 && !events_ && (!queue_ || steps_[0]->own_queue) &&
        steps_[0]->try_send_directly(site)) {
        return;
    }
    located(site, [&] {
        if (!steps_.empty()) {
            run_chain({steps_, queue_, settings_of(events_), *cache_}, site);
        } else if (events_) {
            marker_for_events().enq(site);
        }
    });
}

Future<void> Chain::enq_async(Site site) const {
    return located(site, [&] {
        if (steps_.empty()) {
            return events_ ? marker_for_events().enq_async(site)
                           : Internals::make<Future<void>>(Pending::all({}));
        }
        return Internals::make<Future<void>>(
            run_chain_async({steps_, queue_, settings_of(events_), *cache_}, site));
    });
}

} // namespace oclpp
