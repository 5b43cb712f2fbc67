#pragma once

#include "measure/trial.hpp"

namespace oclpp::measure {

struct Timing {
    /// The fastest run of each job.
    std::vector<double> seconds;
    std::string limit_name;
    /// In the trial's unit.
    double limit = 0;
};

/// Races ways of doing a trial, for about `budget` seconds, against the device's copy or its multiply-adds.
Timing time_beside_limit(const Queue& queue, const Trial& trial, const std::vector<Job>& jobs, double budget);

} // namespace oclpp::measure
