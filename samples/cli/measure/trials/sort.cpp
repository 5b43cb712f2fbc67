#include "measure/trial.hpp"

#include <oclpp/kernels/radix_sort.hpp>

#include <compare>

namespace oclpp::measure {
namespace {

using kernels::Tuning;
using Keys = TypeList<float, std::int32_t, std::uint32_t>;

/// A checksum that is the same for any order of the same keys.
std::uint64_t fingerprint(const Data& keys) {
    std::uint64_t sum = 0;
    for (const uint key : view<uint>(keys)) {
        const std::uint64_t spread = (key + std::uint64_t{1}) * 0x9e3779b97f4a7c15U;
        sum += spread ^ (spread >> 29U);
    }
    return sum;
}

/// Checks the order and a fingerprint, which takes the host far less time and memory than a sort.
template <class Key>
Verdict verify_keys(const Data& sorted, const Data& keys) {
    const auto got = view<Key>(sorted);
    Verdict verdict{{}, got.len(), got.len()};
    const Key* fall = std::is_sorted_until(got.begin(), got.end(),
                                           [](Key a, Key b) { return std::is_lt(std::strong_order(a, b)); });
    if (fall != got.end()) {
        verdict.mismatch = text("keys[", fall - got.begin(), "] is ", *fall, ", after ", *(fall - 1));
    } else if (fingerprint(sorted) != fingerprint(keys)) {
        verdict.mismatch = "the keys are in order, but are not those that went in";
    }
    return verdict;
}

/// Once the keys are known to be right, each value has one place: the first free one with its key.
template <class Key>
Verdict verify_pairs(const Data& sorted, const Data& moved, const Data& keys, const Data& values) {
    if (Verdict of_keys = verify_keys<Key>(sorted, keys); !of_keys.mismatch.empty()) {
        return of_keys;
    }
    const auto got_keys = view<Key>(sorted);
    const auto got_values = view<uint>(moved);
    const auto old_keys = view<Key>(keys);
    const auto old_values = view<uint>(values);
    Judge judge(got_keys.len());
    std::vector<uint> taken(got_keys.len());
    for (std::size_t i = 0; i < old_keys.len(); ++i) {
        const auto first =
            static_cast<std::size_t>(std::partition_point(got_keys.begin(), got_keys.end(),
                                                          [own = old_keys[i]](Key key) {
                                                              return std::is_lt(std::strong_order(key, own));
                                                          }) -
                                     got_keys.begin());
        const std::size_t place = first + taken.at(first)++;
        judge.same("the bits of values", place, got_values[place], old_values[i]);
    }
    return judge.verdict();
}

Trial prepare_sort(Task& task) {
    const bool pairs = task.choice("generate", {"keys", "pairs"}) == 1 || task.given("values");
    const Shape shape{pairs ? task.size(1 << 21, 1 << 25) : task.size(1 << 22, 1 << 28)};
    const Data keys = task.input("keys", shape, &Random::word);
    const std::size_t n = len_of(keys);
    const Data values = pairs ? task.input("values", shape, &Random::word) : task.allocate(Scalar::u32, {0});
    if (pairs && len_of(values) != n) {
        task.refuse("needs a value for each key, but got ", n, " keys and ", len_of(values), " values");
    }
    const Data sorted = task.allocate(keys.scalar, {n});
    const Data moved = task.allocate(values.scalar, {len_of(values)});
    task.reserve(keys.bytes.len() + values.bytes.len());

    Trial trial = Keys::with(keys.scalar, [&]<class Key>(Key) -> Trial {
        return {
            .n = n,
            .size = text(n, pairs ? " pairs" : " keys"),
            .unit = {"Gkey/s", pairs ? 16.0 : 8.0},
            .work = static_cast<double>(n),
            .outputs = {{"keys", sorted}},
            .build = [=, queue = task.queue()](Tuning tuning) -> Job {
                return [pairs, these = sorted.bytes.as<Key>(), those = moved.bytes.as<uint>(),
                        sort = kernels::RadixSort(queue, tuning, {})] {
                    (pairs ? sort(these, those, {}) : sort(these, Site())).enq({});
                };
            },
            .of_peer = peer_call(task.queue(), &KernelPeer::sort, sorted.bytes.handle()),
            .reset =
                [=] {
                    Chain().then(keys.bytes.copy(sorted.bytes)).then(values.bytes.copy(moved.bytes)).enq();
                },
            .uses_up_input = true,
            .verify =
                [=] {
                    return pairs ? verify_pairs<Key>(sorted, moved, keys, values)
                                 : verify_keys<Key>(sorted, keys);
                }};
    });
    if (pairs) {
        trial.outputs["values"] = moved;
        trial.of_peer =
            peer_call(task.queue(), &KernelPeer::sort_pairs, sorted.bytes.handle(), moved.bytes.handle());
    }
    return trial;
}

} // namespace

Sample sort_sample() {
    return {.name = "sort",
            .description = "a stable radix sort of keys, or of keys with values",
            .n_meaning = "keys",
            .inputs = {{"keys", "numbers", Keys::scalars()},
                       {"values", "a number for each key", Keys::scalars(), true}},
            .settings = {{"generate", "keys or pairs", "keys"}},
            .outputs = {"keys", "values"},
            .tunings = {Tuning::cpu, Tuning::gpu, Tuning::nvidia},
            .prepare = prepare_sort,
            .variants = {"keys", "pairs"}};
}

} // namespace oclpp::measure
