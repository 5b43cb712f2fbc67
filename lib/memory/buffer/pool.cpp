#include "memory/memory_state.hpp"

#include <oclpp/memory/pool.hpp>

#include <algorithm>
#include <bit>
#include <deque>
#include <map>

namespace oclpp {
using namespace detail;
namespace {

/// Four sizes to each doubling, so that near sizes share memory and at most a fifth is wasted.
std::size_t size_class(std::size_t bytes, const ContextState& context) {
    const std::size_t step = std::max<std::size_t>(256, std::bit_floor(bytes) / 4);
    const std::size_t rounded = (bytes + step - 1) / step * step;
    const auto fits = [&](const DeviceFacts& device) { return rounded <= device.max_alloc_bytes; };
    return std::ranges::all_of(context.devices, fits) ? rounded : bytes;
}

/// Larger memory gets a marker behind its commands when it comes back. Memory of up to this size gets one
/// only when it is wanted again, which may cost a few more allocations.
constexpr std::size_t most_bytes_for_late_marker = std::size_t{1} << 20U;

bool is_out_of_memory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
           status == CL_OUT_OF_HOST_MEMORY;
}

} // namespace

namespace detail {

struct PoolState {
    struct Kept {
        Handle<cl_mem> handle;
        /// The commands that use it, until they are given a Completion.
        std::vector<Position> users;
        Completion commands;
        /// Counts up as memory comes back, so the oldest has the lowest.
        std::uint64_t serial = 0;

        /// A marker costs about as much as a launch, and the commands may be known to be over without one.
        Completion& completion() {
            if (!users.empty()) {
                commands = Completion::of(users);
                users.clear();
            }
            return commands;
        }
    };

    PoolState(Ref<ContextState> of, std::size_t cap) : context(std::move(of)), cap_bytes(cap) {}

    /// Only the oldest few are asked about: if they are busy, the younger will be too.
    Handle<cl_mem> reuse(std::size_t bytes) {
        std::unique_lock lock(mutex);
        for (std::size_t tries = std::min<std::size_t>(kept[bytes].size(), 4);
             tries != 0 && !kept[bytes].empty(); --tries) {
            Kept candidate = std::move(kept[bytes].front());
            kept[bytes].pop_front();
            stats.kept_bytes -= bytes;
            // A failure that this finds may go to the error handler, which may use the pool.
            lock.unlock();
            if (candidate.completion().is_over()) {
                return std::move(candidate.handle);
            }
            lock.lock();
            kept[bytes].push_back(std::move(candidate));
            stats.kept_bytes += bytes;
        }
        return {};
    }

    [[nodiscard]] Handle<cl_mem> allocate(std::size_t bytes) const {
        auto handle = create("clCreateBuffer", clCreateBuffer, context->handle.get(),
                             cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr);
        if (context->devices.size() == 1 && !context->devices.front().shares_host_memory) {
            // Drivers allocate at first use. This makes a full device show now, when the pool can act on it.
            place_on_device(*context, 0, handle.get(), CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
        }
        return handle;
    }

    Handle<cl_mem> allocate_or_make_room(std::size_t bytes) {
        try {
            return allocate(bytes);
        } catch (const Error& error) {
            if (!is_out_of_memory(error.status())) {
                throw;
            }
        }
        // The driver frees memory only when the commands on it are over.
        for (Kept& dropped : evict(0)) {
            dropped.completion().wait();
        }
        return allocate(bytes);
    }

    void take_back(MemoryState& memory, std::size_t bytes) {
        Kept back{.handle = {}, .users = memory.tracker->users(), .commands = {}};
        if (bytes > most_bytes_for_late_marker && bytes <= cap_bytes) {
            back.completion();
        }
        {
            const std::scoped_lock lock(mutex);
            stats.in_use_bytes -= bytes;
            if (bytes <= cap_bytes) {
                back.handle = std::move(memory.handle);
                back.serial = ++last_serial;
                kept[bytes].push_back(std::move(back));
                stats.kept_bytes += bytes;
            }
        }
        evict(cap_bytes);
    }

    std::vector<Kept> evict(std::size_t keep_bytes) {
        std::vector<Kept> dropped;
        const std::scoped_lock lock(mutex);
        while (stats.kept_bytes > keep_bytes) {
            std::erase_if(kept, [](const auto& entry) { return entry.second.empty(); });
            auto& [bytes, list] = *std::ranges::min_element(
                kept, {}, [](const auto& entry) { return entry.second.front().serial; });
            dropped.push_back(std::move(list.front()));
            list.pop_front();
            stats.kept_bytes -= bytes;
        }
        return dropped;
    }

    Ref<ContextState> context;
    std::size_t cap_bytes;

    std::mutex mutex;
    std::map<std::size_t, std::deque<Kept>> kept;
    std::uint64_t last_serial = 0;
    PoolStats stats;
};

/// What the handles hold. Buffers refer to the state weakly, so that the kept memory goes with the handles.
struct PoolOwner final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_VALUE;
    static constexpr std::string_view type_name = "BufferPool";

    PoolOwner(ContextState& context, std::size_t cap)
        : pool(std::make_shared<PoolState>(Ref<ContextState>(&context), cap)) {}
    std::shared_ptr<PoolState> pool;
};

} // namespace detail

BufferPool::BufferPool(const Queue& queue, std::size_t cap_bytes, Site site)
    : BufferPool(located(site, [&] { return queue.context(); }), cap_bytes, site) {
    queue_ = queue;
}

BufferPool::BufferPool(const Context& context, std::size_t cap_bytes, Site site)
    : state_(located(site, [&] { return make_ref<PoolOwner>(state_of(context), cap_bytes); })) {}

Memory BufferPool::get_untyped(std::size_t len, std::size_t element_size, Site site) const {
    return located(site, [&] {
        PoolState& pool = *require(state_).pool;
        const std::size_t wanted = allocation_bytes(*pool.context, len, element_size);
        if (wanted == 0) {
            return to_memory(make_memory({.context = pool.context}), queue_);
        }
        const std::size_t bytes = size_class(wanted, *pool.context);
        Handle<cl_mem> handle = pool.reuse(bytes);
        const bool hit = static_cast<bool>(handle);
        const Ref<MemoryState> memory =
            make_memory({.handle = hit ? std::move(handle) : pool.allocate_or_make_room(bytes),
                         .context = pool.context,
                         .bytes = wanted});
        memory->tracker->records_everything = true;
        memory->on_release = [weak = std::weak_ptr(state_->pool), bytes](MemoryState& released) {
            if (const auto owner = weak.lock()) {
                owner->take_back(released, bytes);
            }
        };
        {
            const std::scoped_lock lock(pool.mutex);
            ++(hit ? pool.stats.hits : pool.stats.misses);
            pool.stats.in_use_bytes += bytes;
        }
        if (pool.context->checker) {
            pool.context->checker->poison(*memory, element_size);
        }
        return made_at(to_memory(memory, queue_), site);
    });
}

void BufferPool::trim(std::size_t keep_bytes) const {
    require(state_).pool->evict(keep_bytes);
}

std::size_t BufferPool::cap_bytes() const {
    return require(state_).pool->cap_bytes;
}

PoolStats BufferPool::stats() const {
    PoolState& pool = *require(state_).pool;
    const std::scoped_lock lock(pool.mutex);
    return pool.stats;
}

} // namespace oclpp
