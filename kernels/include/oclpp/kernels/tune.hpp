#pragma once

#include <oclpp/kernels/tuning.hpp>
#include <oclpp/tuner.hpp>

namespace oclpp::kernels {

/// A tuner for "histogram", "transpose" (of 4-byte elements) or, with `Tuning::cpu`, "sgemm", on data of its
/// own. Once it has run, the objects that are made for this device and tuning take the winner's sizes. Those
/// change no bit of a result. Throws Error for any other name.
[[nodiscard]] OCLPP_MODULE_API TunerBuilder tuner_for(std::string_view kernel, const Queue& queue,
                                                      Tuning tuning = Tuning::automatic,
                                                      Site site = Site::current());

} // namespace oclpp::kernels
