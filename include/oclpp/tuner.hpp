#pragma once

#include <oclpp/tuner/tuner.hpp>
