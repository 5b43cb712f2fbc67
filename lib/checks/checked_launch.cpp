#include "checks/checked_launch.hpp"

#include <algorithm>
#include <numeric>

namespace oclpp::detail {
namespace {

constexpr std::size_t margin_words = margin_bytes / 4;

/// A signalling NaN of the argument's type, since any arithmetic changes that. Each argument has another, so
/// that a copy from one margin to the next shows too.
std::uint32_t margin_word(Scalar scalar, std::size_t index) {
    const std::uint32_t narrow = scalar == Scalar::f16 ? 0x7DA5U : 0x7FA5U;
    const std::uint32_t top = scalar == Scalar::f64 ? 0x7FF4U : narrow;
    return (top << 16U) | 0x7D80U | static_cast<std::uint32_t>(index % 127);
}

/// 0 unless it is a floating-point type.
std::size_t float_bytes(Scalar scalar) {
    switch (scalar) {
    case Scalar::f16: return 2;
    case Scalar::f32: return 4;
    case Scalar::f64: return 8;
    default: return 0;
    }
}

} // namespace

CheckedLaunch::CheckedLaunch(const PreparedLaunch& launch, const QueueCore& queue, Inspector& inspector,
                             Checks checks, Site site)
    : launch_(launch), queue_(queue), inspector_(inspector), checks_(checks), site_(site),
      replacements_(launch.args.size()) {
    // An unordered launch may share its buffers with other commands, whose results a copy would undo.
    if (!launch.is_unordered &&
        has_any(checks, Checks::bounds | Checks::uninitialized | Checks::constness | Checks::nan)) {
        make_shadows();
    }
}

CheckedLaunch::~CheckedLaunch() {
    // After a failure the driver may still be at the margins on the host.
    clFinish(inspector_.queue().get());
}

void CheckedLaunch::make_shadows() {
    const auto begin_of = [this](std::size_t index) { return launch_.driver_args[index].use.begin; };
    std::vector<std::size_t> buffers;
    for (std::size_t index = 0; index < launch_.args.size(); ++index) {
        if (launch_.memory(index) != nullptr && launch_.args[index].type->kind == ArgKind::buffer) {
            buffers.insert(std::ranges::upper_bound(buffers, begin_of(index), {}, begin_of), index);
        }
    }
    for (const std::size_t index : buffers) {
        const Use& use = launch_.driver_args[index].use;
        auto shadow = std::ranges::find_if(
            shadows_, [&](const Shadow& old) { return old.tracker == use.tracker && use.begin < old.end; });
        if (shadow == shadows_.end()) {
            shadow = shadows_.insert(shadow, {use.tracker, use.begin, use.end, {}, false});
        }
        shadow->end = std::max(shadow->end, use.end);
        shadow->args.push_back(index);
        shadow->is_written = shadow->is_written || use.writes;
    }
    std::erase_if(shadows_, [this](const Shadow& shadow) {
        const auto is_image_of_it = [&](const Arg& arg) {
            return arg.type != nullptr && arg.type->kind == ArgKind::image &&
                   memory_in(arg).tracker.get() == shadow.tracker;
        };
        return shadow.end - shadow.begin + (2 * margin_bytes) > queue_.device().max_alloc_bytes ||
               std::ranges::any_of(launch_.args, is_image_of_it);
    });

    for (std::size_t slot = 0; Shadow & shadow : shadows_) {
        std::vector<std::size_t> layout{shadow.end - shadow.begin + (2 * margin_bytes)};
        for (const std::size_t index : shadow.args) {
            const Region part = copy_of(shadow, index);
            layout.insert(layout.end(), {part.begin, part.length});
        }
        const Inspector::Kept& kept = inspector_.keep(slot++, std::move(layout));
        shadow.memory = kept.buffers.front().get();
        for (std::size_t part = 0; part < shadow.args.size(); ++part) {
            replacements_[shadow.args[part]] = kept.buffers[part + 1].get();
        }
        shadow.margins.assign(3 * margin_words,
                              margin_word(element_of(shadow.args.front()).scalar, shadow.args.front()));
    }
}

void CheckedLaunch::load_shadows() {
    for (const Shadow& shadow : shadows_) {
        inspector_.write({shadow.memory, 0, margin_bytes}, shadow.margins.data());
        inspector_.write({shadow.memory, margin_bytes + shadow.end - shadow.begin, margin_bytes},
                         shadow.margins.data());
    }
    for_each_copy([this](const Shadow& shadow, std::size_t index) {
        inspector_.copy(original(index), shadow.memory, copy_of(shadow, index).begin);
    });
}

Region CheckedLaunch::copy_of(const Shadow& shadow, std::size_t index) const {
    const Use& use = launch_.driver_args[index].use;
    return {shadow.memory, margin_bytes + use.begin - shadow.begin, use.end - use.begin};
}

Region CheckedLaunch::original(std::size_t index) const {
    return {launch_.memory(index)->handle.get(), 0, launch_.memory(index)->bytes};
}

ElementType CheckedLaunch::element_of(std::size_t index) const {
    const Param& param = launch_.kernel.signature.params[index];
    ElementType element = param.type.size != 0 ? param.type : launch_.args[index].type->element;
    element.scalar = param.array_element.size != 0 ? param.array_element.scalar : element.scalar;
    return element;
}

void CheckedLaunch::for_each_copy(const Callback<void(const Shadow&, std::size_t)>& visit) const {
    for (const Shadow& shadow : shadows_) {
        for (const std::size_t index : shadow.args) {
            visit(shadow, index);
        }
    }
}

std::vector<KernelFault> CheckedLaunch::run() {
    load_shadows();
    check_inputs_are_written();
    const bool is_finite = has_any(checks_, Checks::nan) && !find_not_finite(false);
    launch_.issue(queue_, replacements_);
    if (has_any(checks_, Checks::bounds)) {
        check_margins();
    }
    if (has_any(checks_, Checks::constness)) {
        check_constness();
    }
    if (const auto made = is_finite ? find_not_finite(true) : std::nullopt) {
        note(Checks::nan, made->first, "it made a NaN or an infinity in",
             static_cast<std::ptrdiff_t>(made->second), ", from buffers that had none");
    }
    return std::move(findings_);
}

void CheckedLaunch::keep_results() {
    for_each_copy([this](const Shadow& shadow, std::size_t index) {
        if (launch_.driver_args[index].use.writes) {
            inspector_.copy(copy_of(shadow, index), original(index).memory, 0);
        }
    });
    inspector_.finish();
}

void CheckedLaunch::check_inputs_are_written() {
    for_each_copy([this](const Shadow& shadow, std::size_t index) {
        const Use& use = launch_.driver_args[index].use;
        Poisoned* const poisoned = use.tracker->poisoned.get();
        std::size_t granule = poisoned != nullptr ? poisoned->granule.load() : 0;
        if (granule == 0) {
            return;
        }
        if (use.writes) {
            poisoned->granule.compare_exchange_strong(
                granule, std::max(granule, std::lcm(element_of(index).size, std::size_t{4})));
        }
        const Region input = copy_of(shadow, index);
        // A kernel may read what it has just written through another argument.
        if (shadow.is_written) {
            return;
        }
        const std::optional<std::size_t> unwritten = inspector_.find_granule(input, granule);
        if (!unwritten) {
            poisoned->granule = input.length == poisoned->bytes ? 0 : granule;
        } else if (!inspector_.find_granule(input, granule, false)) {
            note(Checks::uninitialized, index, "nothing has written this buffer, starting with", 0);
        } else if (results_depend_on(input, granule)) {
            note(Checks::uninitialized, index,
                 "its results depend on memory that nothing has written, which starts at",
                 static_cast<std::ptrdiff_t>(*unwritten));
        }
    });
}

bool CheckedLaunch::results_depend_on(const Region& input, std::size_t granule) {
    // The kernel may run again only if all that it does is undone.
    const auto is_undone = [this](const Use& use) {
        return !use.writes || std::ranges::count(shadows_, use.tracker, &Shadow::tracker) != 0;
    };
    const std::vector<const Source*> sources = launch_.kernel.program->recipe.sources();
    if (!std::ranges::all_of(launch_.uses, is_undone) ||
        std::ranges::any_of(sources, [](const Source* source) { return contains(source->text, "printf"); })) {
        return false;
    }
    const auto results = [this] {
        launch_.issue(queue_, replacements_);
        std::vector<std::uint32_t> sums;
        for_each_copy([&](const Shadow& shadow, std::size_t index) {
            sums.push_back(launch_.driver_args[index].use.writes ? inspector_.checksum(copy_of(shadow, index))
                                                                 : 0);
        });
        load_shadows();
        return sums;
    };
    const std::vector<std::uint32_t> with_poison = results();
    inspector_.replace_poison(input, granule);
    // With atomics, results may differ from run to run in any case.
    return results() != with_poison && results() == with_poison;
}

void CheckedLaunch::check_margins() {
    for (Shadow& shadow : shadows_) {
        inspector_.read({shadow.memory, 0, margin_bytes}, &shadow.margins[margin_words]);
        inspector_.read({shadow.memory, margin_bytes + shadow.end - shadow.begin, margin_bytes},
                        &shadow.margins[2 * margin_words]);
    }
    inspector_.finish();
    for (const Shadow& shadow : shadows_) {
        const std::string_view all(reinterpret_cast<const char*>(shadow.margins.data()), 3 * margin_bytes);
        const std::string_view clean = all.substr(0, margin_bytes);
        // On both sides, the write nearest to the buffer is named.
        if (const std::string_view front = all.substr(margin_bytes, margin_bytes); front != clean) {
            const std::ptrdiff_t gap =
                std::mismatch(front.rbegin(), front.rend(), clean.rbegin()).first - front.rbegin();
            note(Checks::bounds, shadow.args.front(), "it wrote", -1 - gap, ", before the start");
        }
        if (const std::string_view back = all.substr(2 * margin_bytes); back != clean) {
            const std::size_t last = std::ranges::max(shadow.args, {}, [this](std::size_t index) {
                return std::pair(launch_.driver_args[index].use.end, launch_.driver_args[index].use.writes);
            });
            const std::ptrdiff_t gap = std::ranges::mismatch(back, clean).in1 - back.begin();
            note(Checks::bounds, last, "it wrote", static_cast<std::ptrdiff_t>(original(last).length) + gap,
                 ", past the end");
        }
    }
}

void CheckedLaunch::check_constness() {
    for_each_copy([this](const Shadow& shadow, std::size_t index) {
        if (const auto changed = shadow.is_written ? std::nullopt
                                                   : inspector_.find_difference(copy_of(shadow, index),
                                                                                original(index).memory)) {
            note(Checks::constness, index, "it changed", static_cast<std::ptrdiff_t>(*changed),
                 ", and may only read it");
        }
    });
}

std::optional<std::pair<std::size_t, std::size_t>> CheckedLaunch::find_not_finite(bool in_results) {
    std::optional<std::pair<std::size_t, std::size_t>> first;
    for_each_copy([&](const Shadow& shadow, std::size_t index) {
        const std::size_t size = float_bytes(element_of(index).scalar);
        if (!first && size != 0 && (!in_results || launch_.driver_args[index].use.writes)) {
            if (const auto found = inspector_.find_not_finite(copy_of(shadow, index), size)) {
                first = {index, *found};
            }
        }
    });
    return first;
}

void CheckedLaunch::note(Checks check, std::size_t index, std::string_view before, std::ptrdiff_t byte,
                         std::string_view after) {
    const auto size = static_cast<std::ptrdiff_t>(element_of(index).size);
    const std::ptrdiff_t element = (byte < 0 ? byte - size + 1 : byte) / size;
    findings_.emplace_back(check,
                           cat(to_string(check), ": ", arg_prefix(launch_.kernel.signature, index), before,
                               " element ", element, " of a buffer of length ",
                               static_cast<std::ptrdiff_t>(original(index).length) / size, after),
                           site_);
}

} // namespace oclpp::detail
