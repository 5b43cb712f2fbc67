// Sorts keys of any type with RadixSort, which takes words of 32 bits. A key becomes an unsigned integer of
// the same order. One of 64 bits is sorted by its low word and then, stably, by its high one.

#include "algorithms/call.hpp"

namespace oclpp::detail {
namespace {

/// Turns keys into unsigned integers that ascend in the wanted order, and back.
class KeyBits {
public:
    KeyBits(const ElementType& key, kernels::Order order) : key_(key), bits_(bits_type_of(key)) {
        const ulong sign = is_floating(key) || is_signed_integer(key) ? ulong{1} << ((8 * key.size) - 1) : 0;
        const ulong reversal = order == kernels::Order::descending ? ~ulong{0} : 0;
        if_positive_ = Term::cast(bits_, term_of(sign ^ reversal));
        if_negative_ = Term::cast(bits_, term_of((is_floating(key) ? ~ulong{0} : sign) ^ reversal));
    }

    [[nodiscard]] Term of(const Term& key) const {
        return Term::apply("as_$T($0) ^ (as_$T($0) >> (8 * sizeof($T) - 1) ? $2 : $1)", bits_,
                           {key, if_positive_, if_negative_});
    }
    [[nodiscard]] Term key_of(const Term& bits) const {
        const Term own = Term::cast(bits_, bits);
        return Term::apply("as_$T($0)", key_,
                           {Term::apply("$0 ^ (($0 ^ $1) >> (8 * sizeof($T) - 1) ? $2 : $1)", bits_,
                                        {own, if_positive_, if_negative_})});
    }

private:
    ElementType key_;
    ElementType bits_;
    /// The bits to flip in a key whose top bit is clear, or set.
    Term if_positive_;
    Term if_negative_;
};

Term low_word(const Term& bits) {
    return Term::cast(element_type<uint>(), bits);
}

Term high_word(const Term& bits) {
    return Term::apply("$0 >> 32", element_type<uint>(), {bits});
}

Term each_of(const Column& column) {
    return Term::each(column.memory, column.type, {});
}

} // namespace

Chain UntypedAlgorithms::sort(const Column& keys, kernels::Order order, Site site) const {
    const kernels::Checks check("sort", site);
    check.can_sort({"its output", keys.memory, keys.len});
    check.can_compute(keys.type, kernels_->queue.device());
    const kernels::RadixSort& radix = kernels_->radix_sort(site);
    if (order == kernels::Order::ascending && keys.type.size == 4) {
        if (keys.type.scalar == Scalar::f32) {
            return radix(keys.memory.as<float>(), site);
        }
        return keys.type.scalar == Scalar::i32 ? radix(keys.memory.as<int>(), site)
                                               : radix(keys.memory.as<uint>(), site);
    }
    const KeyBits turn(keys.type, order);
    const Term bits = turn.of(each_of(keys));
    const Buffer<uint> low = kernels_->scratch.get<uint>(keys.len, site);
    Chain steps = assign(low, low_word(bits), site);
    if (keys.type.size < 8) {
        return std::move(steps).then(radix(low, site)).then(assign(keys, turn.key_of(each_of(low)), site));
    }
    const Buffer<uint> high = kernels_->scratch.get<uint>(keys.len, site);
    const Term joined = Term::apply("upsample($0, $1)", element_type<ulong>(), {each_of(high), each_of(low)});
    return std::move(steps)
        .then(assign(high, high_word(bits), site))
        .then(radix(low, high, site))
        .then(radix(high, low, site))
        .then(assign(keys, turn.key_of(joined), site));
}

Chain UntypedAlgorithms::argsort(const Column& indices, const Term& keys, kernels::Order order,
                                 Site site) const {
    const AlgorithmCall call(*kernels_, "argsort", {&keys}, site);
    call.check.can_sort({"its output", indices.memory, indices.len});
    call.writes_in_step(indices, "indices");
    const std::size_t digits = (8 * indices.type.size) - (is_signed_integer(indices.type) ? 1 : 0);
    if (digits < 32 && indices.len > std::size_t{1} << digits) {
        call.check.refuse("has ", indices.len, " positions, which a ", indices.type.name(), " cannot hold");
    }
    const kernels::RadixSort& radix = kernels_->radix_sort(site);
    const Term bits = KeyBits(keys.type(), order).of(keys);
    const Buffer<uint> words = kernels_->scratch.get<uint>(indices.len, site);
    const Buffer<uint> places =
        indices.type.size == 4 ? indices.memory.as<uint>() : kernels_->scratch.get<uint>(indices.len, site);
    const Chain number = assign(places, Term::apply("$i", element_type<uint>(), {}), site);
    Chain steps;
    if (keys.type().size < 8) {
        steps.then(assign(words, low_word(bits), site)).then(number).then(radix(words, places, site));
    } else {
        const Column whole = kernels_->temporary(bits.type(), indices.len, site);
        const Term moved = unchecked_element(whole.memory, whole.type, each_of(places));
        steps.then(assign(whole, bits, site))
            .then(assign(words, low_word(each_of(whole)), site))
            .then(number)
            .then(radix(words, places, site));
        steps.then(assign(words, high_word(moved), site)).then(radix(words, places, site));
    }
    return indices.type.size == 4
               ? steps
               : steps.then(assign(indices, Term::cast(indices.type, each_of(places)), site));
}

} // namespace oclpp::detail
