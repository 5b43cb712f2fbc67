#pragma once

#include "measure/measure.hpp"

/// CLHPP and Boost.Compute, each used as its manual shows.
std::vector<oclpp::measure::Peer> peers();

oclpp::measure::KernelPeer boost_compute_kernels();
/// Only where HAS_CLBLAST is defined.
oclpp::measure::KernelPeer clblast_kernels();
