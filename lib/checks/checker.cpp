// Checked mode for one context.

#include "checks/capture.hpp"
#include "checks/checked_launch.hpp"
#include "checks/leaks.hpp"
#include "runtime/schedule/direct.hpp"

#include <algorithm>
#include <numeric>

namespace oclpp {
using namespace detail;
namespace {

/// In the order of their bits.
constexpr std::array<std::string_view, 5> check_names{"bounds", "uninitialized", "constness", "nan", "leaks"};
constexpr Checks usual_checks = Checks::bounds | Checks::uninitialized | Checks::constness | Checks::leaks;

/// Whether a command reads or writes every byte of `use`, which a rectangle with gaps doesn't.
bool moves_all_of(const Plan& plan, const Use& use) {
    return use.tracker->poisoned && use.tracker->poisoned->granule != 0 &&
           plan.bytes == use.end - use.begin && use.reads != use.writes && plan.handover == nullptr &&
           plan.closes == nullptr;
}

class ContextChecker final : public Checker {
public:
    ContextChecker(ContextState& context, Checks wanted, Capture capture)
        : Checker(wanted), context_(context), capture_(std::move(capture)), idle_(context.devices.size()) {
        ++demands_for_nodes;
    }
    ContextChecker(const ContextChecker&) = delete;
    ContextChecker& operator=(const ContextChecker&) = delete;
    ~ContextChecker() override { --demands_for_nodes; }

    void poison(MemoryState& buffer, std::size_t element_size) override {
        const std::size_t bytes =
            std::min<std::uint64_t>(buffer.bytes, context_.quirks().reach_of_fills) / 4 * 4;
        if (!has_any(checks, Checks::uninitialized) || bytes == 0) {
            return;
        }
        cl_command_queue queue = context_.private_queue();
        check(clEnqueueFillBuffer(queue, buffer.handle.get(), &poison_word, sizeof poison_word, 0, bytes, 0,
                                  nullptr, nullptr),
              "poisoning a buffer");
        check(clFinish(queue), "poisoning a buffer");
        Poisoned& poisoned = *(buffer.tracker->poisoned = std::make_unique<Poisoned>());
        poisoned.handle = buffer.handle.get();
        poisoned.bytes = buffer.bytes;
        poisoned.element_size = element_size;
        poisoned.granule = std::lcm(element_size, std::size_t{4});
    }

    [[nodiscard]] bool watches(const Plan& plan) const noexcept override {
        return std::ranges::any_of(plan.uses, [&](const Use& use) {
            return moves_all_of(plan, use) &&
                   (use.reads || (plan.opens == nullptr && plan.bytes == use.tracker->poisoned->bytes));
        });
    }

    void before(const Plan& plan, std::size_t device_index, Site site) override {
        for (const Use& use : plan.uses) {
            if (moves_all_of(plan, use) && use.reads) {
                check_read(plan, use, device_index, site);
            } else if (moves_all_of(plan, use) && plan.bytes == use.tracker->poisoned->bytes) {
                use.tracker->poisoned->granule = 0;
            }
        }
    }

    void launch(const PreparedLaunch& launch, std::size_t device_index, Site site) override {
        std::vector<KernelFault> findings;
        inspect(device_index, [&](Inspector& inspector) {
            if (capture_.is_chosen(launch)) {
                capture_.save(launch, inspector, checks, {});
            }
            const auto queue = make_ref<QueueCore>(inspector.queue(), 0U);
            queue->context = Ref<ContextState>(&context_);
            queue->device_index = device_index;
            CheckedLaunch checked(launch, *queue, inspector, checks, site);
            findings = checked.run();
            if (!findings.empty() && capture_.waits_for_finding()) {
                capture_.save(launch, inspector, checks, findings);
            }
            checked.keep_results();
        });
        for (const KernelFault& finding : findings) {
            report(std::make_exception_ptr(finding));
        }
    }

    void note_made(Site& made_at, Site site) override {
        if (has_any(checks, Checks::leaks)) {
            watch_for_leak(made_at, site);
        }
    }

private:
    /// Lends `body` an Inspector. One that has seen a failure is not kept.
    void inspect(std::size_t device_index, const Callback<void(Inspector&)>& body) {
        std::unique_lock lock(mutex_);
        if (!program_) {
            program_ = Inspector::build_program(context_);
        }
        std::vector<std::unique_ptr<Inspector>>& idle = idle_[device_index];
        if (idle.empty()) {
            idle.push_back(std::make_unique<Inspector>(context_, device_index, program_.get()));
        }
        std::unique_ptr<Inspector> inspector = std::move(idle.back());
        idle.pop_back();
        lock.unlock();
        body(*inspector);
        lock.lock();
        idle.push_back(std::move(inspector));
    }

    void check_read(const Plan& plan, const Use& use, std::size_t device_index, Site site) {
        Poisoned& poisoned = *use.tracker->poisoned;
        const std::size_t granule = std::max<std::size_t>(poisoned.granule, 4);
        const std::size_t begin =
            use.begin + ((granule - ((use.begin - use.object_begin) % granule)) % granule);
        if (begin >= use.end) {
            return;
        }
        std::optional<std::size_t> found;
        inspect(device_index, [&](Inspector& inspector) {
            // A kernel may not read memory that is write-only.
            cl_mem copy = inspector.keep(0, {use.end - begin}).buffers.front().get();
            inspector.copy({poisoned.handle, begin, use.end - begin}, copy, 0);
            found = inspector.find_granule({copy, 0, use.end - begin}, granule);
            inspector.finish();
        });
        if (found) {
            const std::size_t size = poisoned.element_size;
            report(std::make_exception_ptr(
                KernelFault(Checks::uninitialized,
                            cat("uninitialized: this ", plan.name, " takes element ",
                                (begin + *found - use.object_begin) / size, " of a buffer of length ",
                                (use.object_end - use.object_begin) / size, ", which nothing has written"),
                            site)));
        } else if (plan.bytes == poisoned.bytes) {
            poisoned.granule = 0;
        }
    }

    ContextState& context_;
    Capture capture_;
    std::mutex mutex_;
    Handle<cl_program> program_;
    /// For each device.
    std::vector<std::vector<std::unique_ptr<Inspector>>> idle_;
};

} // namespace

std::unique_ptr<Checker> detail::make_checker(ContextState& context, Checks wanted) {
    try {
        wanted = wanted | parse_checks(environment("OCLPP_CHECK"));
    } catch (Error& error) {
        error.prefix("OCLPP_CHECK: ");
        throw;
    }
    Capture capture;
    wanted = wanted == Checks::none && capture.waits_for_finding() ? usual_checks : wanted;
    return wanted != Checks::none || capture.is_on()
               ? std::make_unique<ContextChecker>(context, wanted, std::move(capture))
               : nullptr;
}

Checks parse_checks(std::string_view text) {
    Checks checks = Checks::none;
    for (const std::string& word : split(lowered(text), ", ")) {
        if (const auto bit =
                static_cast<std::size_t>(std::ranges::find(check_names, word) - check_names.begin());
            bit < check_names.size()) {
            checks = checks | static_cast<Checks>(1U << bit);
        } else if (word == "1") {
            checks = checks | usual_checks;
        } else if (word != "0") {
            refuse(CL_INVALID_VALUE, "there is no check '", word,
                   "'; give some of bounds, uninitialized, constness, nan and leaks, or 1 for all but nan");
        }
    }
    return checks;
}

std::string to_string(Checks checks) {
    std::vector<std::string> names;
    for (unsigned bit = 0; bit < check_names.size(); ++bit) {
        if (has_any(checks, static_cast<Checks>(1U << bit))) {
            names.emplace_back(check_names.at(bit));
        }
    }
    return names.empty() ? "0" : join(names, ",");
}

} // namespace oclpp
