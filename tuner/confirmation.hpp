#pragma once

#include <optional>
#include <vector>

#include "reports/model/tuning.hpp"
#include "tuner/subject.hpp"

namespace cubscope {

/// The least of many brief timings is partly luck, and a policy may be right on one input only. So
/// this times the leaders again, validates the best on other inputs, and holds it against CUB's
/// policy as `compare` would. It enters the times in `tuning`, and returns the policy if it is
/// faster. Throws `Interrupted`.
std::optional<Policy> confirm(const Subject& subject, std::vector<Policy> fastest_first,
                              const Plan& peers, Tuning& tuning);

/// An estimate, from how long a worker takes to start, and CUB's policy to be validated and timed.
Seconds time_to_confirm(Seconds to_start, Seconds for_cubs);

}  // namespace cubscope
