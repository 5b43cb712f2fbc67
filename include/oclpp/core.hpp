#pragma once

// Opt-in: as_core, from_core and info<>, which bring in CLHPP.

#include <oclpp/interop/clhpp.hpp>
