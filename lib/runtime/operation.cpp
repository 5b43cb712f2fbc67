#include "base/builder_settings.hpp"
#include "runtime/event_state.hpp"

#include <algorithm>

namespace oclpp::detail {

void Uses::spill(const Use& use) {
    if (count_ == few_.size()) {
        many_.assign(few_.begin(), few_.end());
    }
    many_.push_back(use);
    ++count_;
}

std::vector<Event> CommandExtras::all_waits() const {
    std::vector<Event> all = waits;
    for (const EventList& list : wait_lists) {
        std::ranges::move(state_of(list).events(), std::back_inserter(all));
    }
    return all;
}

Operation::Operation() noexcept = default;

Operation::Operation(const Operation& other)
    : queue(other.queue), own_queue(other.own_queue), extras(other.extras) {}

Operation::~Operation() = default;

void Operation::wait_for(const Event& event) {
    edit(extras).waits.push_back(event);
}

void Operation::wait_for(const EventList& list) {
    edit(extras).wait_lists.push_back(list);
}

void Operation::fill(const Event& event) {
    edit(extras).fills.push_back(event);
}

void Operation::fill(const EventList& list) {
    edit(extras).fill_lists.push_back(list);
}

void Operation::set_unordered() {
    edit(extras).unordered = true;
}

void Operation::set_label(std::string_view text) {
    edit(extras).label = text;
}

void throw_moved_from_command() {
    refuse(CL_INVALID_OPERATION, "this command was moved from; copy a command to use it twice");
}

} // namespace oclpp::detail
