#include "memory/image/region.hpp"
#include "memory/transfer/host_transfer.hpp"
#include "runtime/schedule/handover.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <algorithm>

namespace oclpp {
using namespace detail;
namespace {

/// Whether an acquire copies the contents, on a path that copies.
bool fetches(const MemoryState& memory) {
    return !has_any(memory.flags, MemFlags::write_only);
}

/// The same for a release.
bool stores(const MemoryState& memory) {
    return !has_any(memory.flags, MemFlags::read_only);
}

struct ObjectsHandover final : Handover {
    void begin() override {
        std::size_t opened = 0;
        try {
            while (opened < objects.size()) {
                MemoryState& memory = *objects[opened];
                memory.staging = memory.external->open(fetches(memory));
                ++opened;
                if (memory.external->driver.needs_calling_thread) {
                    hand_over_now(memory, true);
                }
            }
        } catch (...) {
            objects.resize(opened);
            reporting([this] { end(false); });
            throw;
        }
    }

    void end(bool keep) override {
        // The exception becomes the caller's alone, since a worker may be the last to hold this handover.
        std::exception_ptr failure = std::exchange(failed_check, {});
        // One object's failure must not cost the others their contents.
        for (const Ref<MemoryState>& memory : objects) {
            Ownership& ownership = *memory->tracker->ownership;
            try {
                // An acquire ends only if it has failed, and then the driver must not keep a part of it.
                if (ownership.with_driver && (acquires || memory->external->driver.needs_calling_thread)) {
                    hand_over_now(*memory, false);
                }
                // If the driver has refused to release it, the release can be tried again.
                if (!ownership.with_driver) {
                    memory->external->close(keep && gives_back(*memory));
                }
            } catch (const Error&) {
                failure = failure ? failure : std::current_exception();
            }
            ownership.acquired = ownership.with_driver.load();
        }
        if (failure) {
            std::rethrow_exception(failure);
        }
    }

    /// Whether a release is to copy the contents to their owner, on a path that copies.
    [[nodiscard]] bool gives_back(const MemoryState& memory) const {
        return stores(memory) && !discards && memory.tracker->ownership->is_loaded &&
               std::ranges::count(not_copied_back, &memory) == 0;
    }

    std::vector<Ref<MemoryState>> objects;
    /// For a release, the objects whose owner keeps the contents that it has.
    std::vector<const MemoryState*> not_copied_back;
    /// What a release throws at its end, if an object has changed since it was wrapped.
    std::exception_ptr failed_check;
};

/// Copies between ordinary memory and where its owner can reach the contents. Other memory needs no copy.
void copy_contents(Issue& issue, MemoryState& memory, bool inwards) {
    const Direction direction = inwards ? Direction::to_device : Direction::to_host;
    const HostView& host = memory.staging;
    cl_mem transit = memory.transit.get();
    if (memory.bytes == 0 || (transit == nullptr && memory.external->path != InteropPath::staged)) {
        return;
    }
    if (memory.image) {
        const ImageRef image{memory, *memory.image};
        const PixelBox all{.size = memory.image->extent.padded(1)};
        if (transit == nullptr) {
            const std::size_t row = host.row_pitch != 0 ? host.row_pitch : image.shape.row_bytes;
            const std::size_t slice = host.slice_pitch != 0 ? host.slice_pitch : row * all.size[1];
            image.transfer(issue, direction, all, {image.shape.pixel_bytes, row, slice}, host.data);
        } else {
            inwards ? image.copy_in(issue, all, transit) : image.copy_out(issue, all, transit);
        }
    } else if (cl_mem own = memory.handle.get(); transit == nullptr) {
        transfer_bytes(issue, direction, own, 0, {host.data, memory.bytes});
    } else {
        issue.call(clEnqueueCopyBuffer, inwards ? transit : own, inwards ? own : transit, 0U, 0U,
                   memory.bytes);
    }
}

struct HandoverOp final : Cloneable<HandoverOp> {
    void check_handles() const override { memory_of(objects.front()); }

    void prepare(QueueState& target) override {
        const ApiNames& names = api_names(api);
        plan.name = acquires ? names.acquire : names.release;
        handover = make_ref<ObjectsHandover>();
        handover->acquires = acquires;
        for (const Ref<MemoryHead>& head : objects) {
            MemoryState& memory = checked_memory(head, target, "the memory");
            const auto handle = Internals::make<Memory>(head, Queue());
            const External& object = external_of(handle, api, plan.name);
            if (std::ranges::count(objects, head) > 1) {
                refuse(CL_INVALID_OPERATION, object.name, " is given twice, and cannot be acquired twice");
            }
            check_object(memory);
            handover->objects.emplace_back(&memory);
            plan.uses.push_back(memory.use_all(acquires ? Touch::write : Touch::both));
            const bool copies = memory.transit || object.path == InteropPath::staged;
            plan.bytes += copies && (acquires ? fetches(memory) : stores(memory)) ? memory.bytes : 0;
        }
        plan.handover = handover.get();
        plan.host = acquires ? Plan::Host::owned : Plan::Host::borrowed;
        plan.blocks = !acquires;
    }

    void issue(Issue& issue) override { acquires ? issue_acquire(issue) : issue_release(issue); }

    void issue_acquire(Issue& issue) const {
        for (const Ref<MemoryState>& memory : handover->objects) {
            memory->tracker->ownership->is_loaded = false;
        }
        for (const Ref<MemoryState>& memory : handover->objects) {
            if (const auto& wait = memory->external->driver.wait_for_owner) {
                issue.call(plan.name, [&](auto... rest) { return wait(rest...); });
            }
        }
        tell_driver(issue);
        for (const Ref<MemoryState>& memory : handover->objects) {
            if (fetches(*memory)) {
                copy_contents(issue, *memory, true);
            }
            memory->tracker->ownership->is_loaded = true;
        }
    }

    void issue_release(Issue& issue) const {
        for (const Ref<MemoryState>& memory : handover->objects) {
            if (handover->gives_back(*memory)) {
                copy_contents(issue, *memory, false);
            }
        }
        tell_driver(issue);
    }

    /// Makes one call for all the objects that have the same function of the driver's.
    void tell_driver(Issue& issue) const {
        const auto function_of = [this](const MemoryState& memory) -> HandoverFunction {
            const DriverAccess& driver = memory.external->driver;
            // After an acquire that the driver refused, there is nothing for it to release.
            if (driver.needs_calling_thread || memory.tracker->ownership->with_driver == acquires) {
                return nullptr;
            }
            return acquires ? driver.acquire : driver.release;
        };
        for (const Ref<MemoryState>& first : handover->objects) {
            const HandoverFunction function = function_of(*first);
            if (function == nullptr) {
                continue;
            }
            std::vector<cl_mem> handles;
            std::vector<Ownership*> owners;
            for (const Ref<MemoryState>& memory : handover->objects) {
                if (function_of(*memory) == function) {
                    handles.push_back(memory->owners_handle());
                    owners.push_back(memory->tracker->ownership.get());
                }
            }
            issue.call(plan.name, function, static_cast<cl_uint>(handles.size()), handles.data());
            for (Ownership* const ownership : owners) {
                ownership->with_driver = acquires;
            }
        }
    }

    void check_object(const MemoryState& memory) const {
        memory.external->check_reachable();
        try {
            memory.external->check_unchanged();
        } catch (const Error&) {
            if (acquires) {
                throw;
            }
            // Refusing would leave it, and the others, acquired for ever.
            handover->not_copied_back.push_back(&memory);
            handover->failed_check = std::current_exception();
        }
        if (cut_short && !fetches(memory)) {
            handover->not_copied_back.push_back(&memory);
        }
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
        operation->objects.push_back(attach_second_memory(*operation, memory));
    }
    return operation.release();
}

void send_on(const Queue& queue, Operation* command, Site site) {
    OperationPtr operation(command);
    operation->queue = queue;
    operation->own_queue = true;
    submit(std::move(operation), site);
}

/// Keeps the release from waiting for an event that nobody is left to finish.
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
    if (objects_.size() > 1) {
        for (const Memory& memory : objects_) {
            reporting([&] { hand_back({memory}); });
        }
    }
}

void Acquisition::release(Site site) {
    try {
        if (!objects_.empty()) {
            send_on(queue_, make_release(api_, objects_), site);
        }
    } catch (...) {
        // After a refusal, such as for a live map, the release can be tried again for what is still acquired.
        std::erase_if(objects_, [](const Memory& memory) { return !is_acquired(memory); });
        throw;
    }
    objects_.clear();
}

} // namespace oclpp
