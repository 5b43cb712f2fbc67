#include "memory/image/region.hpp"
#include "memory/transfer/host_transfer.hpp"
#include "runtime/schedule/handover.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <algorithm>

namespace oclpp {
using namespace detail;
namespace {

bool fetches(const MemoryState& memory) {
    return !has_any(memory.flags, MemFlags::write_only);
}

bool stores(const MemoryState& memory) {
    return !has_any(memory.flags, MemFlags::read_only);
}

struct ObjectsHandover final : Handover {
    void begin() override {
        std::size_t opened = 0;
        try {
            for (; opened < objects.size(); ++opened) {
                MemoryState& memory = *objects[opened];
                if (memory.external->shared) {
                    memory.external->synchronise();
                } else {
                    memory.staging = memory.external->open(fetches(memory));
                }
            }
        } catch (...) {
            objects.resize(opened);
            reporting([this] { end(false); });
            throw;
        }
    }

    void end(bool keep) override {
        // One object's failure must not cost the others their contents.
        std::exception_ptr failure = why_spoiled;
        for (const Ref<MemoryState>& memory : objects) {
            try {
                if (!memory->external->shared) {
                    memory->external->close(keep && stores(*memory) &&
                                            std::ranges::count(spoiled, memory.get()) == 0);
                }
            } catch (const Error&) {
                failure = failure ? failure : std::current_exception();
            }
        }
        if (failure) {
            std::rethrow_exception(failure);
        }
    }

    std::vector<Ref<MemoryState>> objects;
    /// For a release, those that get nothing back, and the error to end with, if any.
    std::vector<const MemoryState*> spoiled;
    std::exception_ptr why_spoiled;
};

void transfer(Issue& issue, const MemoryState& memory, Direction direction) {
    const HostView& host = memory.staging;
    if (!memory.image) {
        transfer_bytes(issue, direction, memory.handle.get(), 0, {host.data, memory.bytes});
        return;
    }
    transfer_pixels(issue, direction, memory, {.size = memory.image->extent.padded(1)},
                    {memory.image->pixel_bytes, host.row_pitch, host.slice_pitch}, host.data);
}

struct HandoverOp final : Cloneable<HandoverOp> {
    void check_handles() const override { memory_of(objects.front()); }

    void prepare(QueueState& target) override {
        const bool gl = api == GraphicsApi::gl;
        plan.name = std::array{"d3d11_release", "d3d11_acquire", "gl_release", "gl_acquire"}.at(
            (gl ? 2U : 0U) + (acquires ? 1U : 0U));
        handover = make_ref<ObjectsHandover>();
        handover->acquires = acquires;
        for (const Ref<MemoryHead>& head : objects) {
            MemoryState& memory = memory_on(head, target, "the memory");
            if (!memory.external || memory.external->api != api) {
                refuse(CL_INVALID_MEM_OBJECT, plan.name, " is for memory that came from ",
                       gl ? "OpenGL" : "Direct3D 11",
                       memory.parent && memory.parent->external ? ", and for the whole of it" : "; this is ",
                       memory.parent && memory.parent->external ? "" : owner_of(memory));
            }
            if (std::ranges::count(objects, head) > 1) {
                refuse(CL_INVALID_OPERATION, memory.external->name,
                       " is given twice, and cannot be acquired twice");
            }
            check_object(memory);
            handover->objects.emplace_back(&memory);
            plan.uses.push_back(memory.use_all(!acquires, true));
            plan.bytes += !memory.external->shared && moves(memory) ? memory.bytes : 0;
        }
        plan.handover = handover.get();
        plan.host = acquires ? Plan::Host::owned : Plan::Host::borrowed;
        plan.blocks = !acquires;
    }

    void issue(Issue& issue) override {
        for (const Ref<MemoryState>& memory : handover->objects) {
            if (!memory->external->shared && moves(*memory)) {
                transfer(issue, *memory, acquires ? Direction::to_device : Direction::to_host);
            }
        }
        issue_shared(issue);
    }

    void issue_shared(Issue& issue) const {
        std::vector<cl_mem> handles;
        External::Transfer entry = nullptr;
        for (const Ref<MemoryState>& memory : handover->objects) {
            // After an acquire that the driver refused, there is nothing for it to release.
            if (memory->external->shared && memory->tracker->ownership->with_driver != acquires) {
                handles.push_back(memory->handle.get());
                entry = acquires ? memory->external->enqueue_acquire : memory->external->enqueue_release;
            }
        }
        if (entry == nullptr) {
            return;
        }
        issue.call(plan.name, entry, static_cast<cl_uint>(handles.size()), handles.data());
        for (const Ref<MemoryState>& memory : handover->objects) {
            memory->tracker->ownership->with_driver = acquires && memory->external->shared;
        }
    }

    void check_object(const MemoryState& memory) const {
        memory.external->check_thread();
        try {
            memory.external->check();
        } catch (const Error&) {
            if (acquires) {
                throw;
            }
            // Refusing would leave it, and the others, held for ever.
            handover->spoiled.push_back(&memory);
            handover->why_spoiled = std::current_exception();
        }
        if (cut_short && !fetches(memory)) {
            handover->spoiled.push_back(&memory);
        }
    }

    [[nodiscard]] bool moves(const MemoryState& memory) const {
        return acquires ? fetches(memory) : stores(memory);
    }
    static std::string owner_of(const MemoryState& memory) {
        return memory.external ? memory.external->name : "OpenCL's own";
    }

    GraphicsApi api = GraphicsApi::gl;
    bool acquires = false;
    /// An exception ended the work, so what was to be written whole is not.
    bool cut_short = false;
    std::vector<Ref<MemoryHead>> objects;
    Ref<ObjectsHandover> handover;
};

HandoverOp* make_handover(GraphicsApi api, const std::vector<Memory>& objects, bool acquires) {
    Owned<HandoverOp> operation(new HandoverOp);
    operation->api = api;
    operation->acquires = acquires;
    for (const Memory& memory : objects) {
        operation->objects.push_back(second_memory(*operation, memory));
    }
    return operation.release();
}

void send_on(const Queue& queue, Operation* command, Site site) {
    OperationPtr operation(command);
    operation->queue = queue;
    operation->own_queue = true;
    submit(std::move(operation), site);
}

/// So that the release doesn't wait for an event that nobody is left to finish.
void cancel_held_commands(const Queue& queue, const std::vector<Memory>& objects) {
    std::vector<Tracker*> trackers;
    std::ranges::transform(objects, std::back_inserter(trackers),
                           [](const Memory& memory) { return memory_of(memory).tracker.get(); });
    cancel_held(*state_of(queue).core, trackers);
}

bool is_acquired(const Memory& memory) {
    return memory_of(memory).tracker->ownership->acquired;
}

} // namespace

Operation* detail::make_acquire(GraphicsApi api, const std::vector<Memory>& objects) {
    return make_handover(api, objects, true);
}

Operation* detail::make_release(GraphicsApi api, const std::vector<Memory>& objects) {
    return make_handover(api, objects, false);
}

Acquisition::Acquisition(GraphicsApi api, Queue queue, std::vector<Memory> objects, Site site)
    : api_(api), queue_(std::move(queue)), objects_(std::move(objects)), site_(site),
      exceptions_at_start_(std::uncaught_exceptions()) {
    send_on(queue_, make_acquire(api_, objects_), site);
}

Acquisition::Acquisition(Acquisition&& other) noexcept
    : api_(other.api_), queue_(std::move(other.queue_)), objects_(std::exchange(other.objects_, {})),
      site_(other.site_), exceptions_at_start_(std::uncaught_exceptions()) {}

Acquisition::~Acquisition() {
    const bool cut_short = std::uncaught_exceptions() > exceptions_at_start_;
    const auto hand_back = [&](const std::vector<Memory>& objects) {
        if (!objects.empty() && is_acquired(objects.front())) {
            HandoverOp* const command = make_handover(api_, objects, false);
            command->cut_short = cut_short;
            send_on(queue_, command, site_);
        }
    };
    reporting([&] {
        if (cut_short && !objects_.empty()) {
            cancel_held_commands(queue_, objects_);
        }
        hand_back(objects_);
    });
    // If one of several was refused, the others still go back.
    for (const Memory& memory : std::span(objects_).first(objects_.size() > 1 ? objects_.size() : 0)) {
        reporting([&] { hand_back({memory}); });
    }
}

void Acquisition::release(Site site) {
    // After a refusal, such as for a live map, they are still held and it can be tried again.
    const auto forget_released = [this] {
        std::erase_if(objects_, [](const Memory& memory) { return !is_acquired(memory); });
    };
    try {
        if (!objects_.empty()) {
            send_on(queue_, make_release(api_, objects_), site);
        }
    } catch (...) {
        forget_released();
        throw;
    }
    objects_.clear();
}

} // namespace oclpp
