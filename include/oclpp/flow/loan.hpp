#pragma once

#include <oclpp/flow/lent.hpp>
#include <oclpp/runtime/command_scope.hpp>
#include <oclpp/runtime/when_all.hpp>

namespace oclpp::detail {

enum class LoanKind : std::uint8_t { read_only, comes_back, moved };

/// Copies a value to the device, runs a closure on it, and fetches what has to come back.
template <class T, Travel Way, LoanKind Kind>
class Loan {
public:
    using View = Lent<T, Way>;
    template <class Closure>
    using Result = std::remove_cvref_t<std::invoke_result_t<Closure&, View&>>;

    /// `value` is copied before this returns. With `comes_back`, it must live until `copy_back` is done.
    template <class Value>
    Loan(Queue queue, Value& value, Site site) : queue_(std::move(queue)), site_(site) {
        args_.reserve(param_count<T, Way>());
        auto visit = [this]<Travel LeafWay, class Leaf>(Leaf& leaf) {
            if constexpr (LentRange<std::remove_cv_t<Leaf>>) {
                this->template add<LeafWay>(std::span(leaf));
                args_.push_back(make_arg(std::uint64_t{std::span(leaf).size()}));
            } else if constexpr (goes_by_pointer(LeafWay)) {
                this->template add<LeafWay>(std::span(&leaf, 1));
            } else {
                args_.push_back(make_arg(leaf));
            }
        };
        for_each_leaf<Way>(value, visit);
    }

    /// Gives a future of the closure's result, which is ready when the commands that it enqueued are over.
    template <class Closure>
    Future<Result<Closure>> run(Closure& closure) {
        auto view = Internals::make<View>(queue_, args_);
        CommandScope scope(queue_);
        if constexpr (std::is_void_v<Result<Closure>>) {
            closure(view);
            return scope.close(site_);
        } else {
            const auto slot = make_value_slot<Result<Closure>>();
            slot->value.emplace(closure(view));
            Future<void> over = scope.close(site_);
            return Internals::make<Future<Result<Closure>>>(std::move(Internals::state(over)), slot);
        }
    }

    /// Fetches the ranges once `used` is complete. `owner`, if any, keeps the host value alive.
    Future<void> copy_back(const Event& used, Shared* owner) const {
        std::vector<Future<void>> reads;
        for (const auto& [buffer, host] : outputs_) {
            auto read = Internals::make<ReadCmd>(
                make_transfer(buffer, 1, Direction::to_host, HostData::owned(host, owner)));
            reads.push_back(read.ewait(used).enq_async(site_));
        }
        return when_all(std::move(reads));
    }

private:
    template <Travel LeafWay, class E, std::size_t Extent>
    void add(std::span<E, Extent> host) {
        using Value = std::remove_const_t<E>;
        auto builder = Buffer<Value>::builder().queue(queue_);
        if constexpr (Kind == LoanKind::read_only) {
            args_.push_back(make_bound_arg(
                builder.flags(MemFlags::read_only).copy_host_slice(host).build(site_), Access::read_only));
        } else {
            if constexpr (LeafWay == Travel::output_only) {
                builder.len(host.size()).fill_val(zeroed<Value>());
            } else {
                builder.copy_host_slice(host);
            }
            const Buffer<Value> buffer = builder.build(site_);
            args_.push_back(make_arg(buffer));
            if constexpr (Kind == LoanKind::comes_back && LeafWay != Travel::input_only) {
                static_assert(!std::is_const_v<E>,
                              "lend_mut can't write to const data; mark it input_only, or use lend");
                outputs_.emplace_back(buffer, std::as_bytes(host));
            }
        }
    }

    Queue queue_;
    Site site_;
    std::vector<Arg> args_;
    std::vector<std::pair<Memory, std::span<const std::byte>>> outputs_;
};

} // namespace oclpp::detail
