#pragma once

#include <oclpp/kernels/scan.hpp>

#include <memory>

namespace oclpp::kernels {

template <class T>
concept SortKey = OneOf<T, std::uint32_t, std::int32_t, float>;

/// What can travel with a key. To move something larger, sort its indices.
template <class T>
concept SortValue = Element<T> && sizeof(T) == 4;

/// Sorts in place, from least to greatest. It takes somewhat more scratch memory than the data has.
/// Floats keep their bits, and come in IEEE 754's total order: NaNs with the sign bit first, -0 before
/// +0, the other NaNs last.
class OCLPP_MODULE_API RadixSort {
public:
    /// Builds the kernels, with `queue` as their default.
    explicit RadixSort(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current());

    /// Steps that sort `keys`.
    template <SortKey Key>
    [[nodiscard]] Chain operator()(const Buffer<Key>& keys, Site site = Site::current()) const {
        return steps(element_type<Key>().scalar, keys.template as<uint>(site), {}, site);
    }
    /// Also moves each value with its key; those of equal keys keep their order. Throws Error if the
    /// lengths differ or the buffers overlap.
    template <SortKey Key, SortValue Value>
    [[nodiscard]] Chain operator()(const Buffer<Key>& keys, const Buffer<Value>& values,
                                   Site site = Site::current()) const {
        return steps(element_type<Key>().scalar, keys.template as<uint>(site), values.template as<uint>(site),
                     site);
    }

private:
    [[nodiscard]] Chain steps(Scalar key_type, const Buffer<uint>& keys, const Buffer<uint>& values,
                              Site site) const;

    std::shared_ptr<detail::KeptKernels> kept_;
};

} // namespace oclpp::kernels
