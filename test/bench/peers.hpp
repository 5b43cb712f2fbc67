#pragma once

#include "measure/measure.hpp"

/// CLHPP and Boost.Compute, each used as its manual shows.
std::vector<oclpp::measure::Peer> peers();
