#pragma once

#include <oclpp/oclpp.hpp>

/// Replaces each guess by the square of its error.
void square_errors(const oclpp::Queue& queue, const oclpp::Buffer<float>& guesses,
                   const oclpp::Buffer<float>& truth);
