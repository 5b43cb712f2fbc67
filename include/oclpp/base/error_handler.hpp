#pragma once

#include <oclpp/base/callback.hpp>
#include <oclpp/base/error.hpp>

namespace oclpp {

using ErrorHandler = Callback<void(const Error&)>;

/// Sets what receives the errors that have no caller to be thrown to: those in destructors, in closures
/// and in dropped futures. It may be called from any thread, and from several at once. An empty handler
/// restores the default, which prints to standard error. Returns the previous handler, which is
/// never empty, so that the new one can pass errors on to it.
OCLPP_API ErrorHandler set_error_handler(ErrorHandler handler);

} // namespace oclpp
