#pragma once

#include <oclpp/base/shared.hpp>

namespace oclpp::detail {

/// A builder's settings, which are the defaults until it has some.
template <class T>
const T& settings_of(const Boxed<T>& box) {
    static const T& defaults = *new T;
    return box ? box->value : defaults;
}

/// A builder's settings, to change. It first copies them if another builder shares them.
template <class T>
T& edit(Boxed<T>& box) {
    if (!box || !box->is_unique()) {
        box = make_ref<Box<T>>(settings_of(box));
    }
    return box->value;
}

} // namespace oclpp::detail
