#pragma once

#include <optional>
#include <vector>

#include "bench/timing/stopwatch.hpp"
#include "reports/model/tuning.hpp"
#include "tuner/subject.hpp"

namespace cubscope {

struct Screening {
  std::optional<Entry> cubs;          ///< Nothing if it was not compiled and run in time.
  std::vector<Policy> fastest_first;  ///< Without CUB's.
  std::optional<int> signal;
};

struct Budget {
  Seconds limit;
  Stopwatch since_start;
};

/// Compiles and briefly times what the search proposes, or the whole space, and leaves enough of
/// the budget to confirm a winner. It enters the candidates and how it ended in `tuning`.
Screening screen(const Subject& subject, const Policy& cubs, bool is_exhaustive,
                 const Budget& budget, Tuning& tuning);

/// What an entry says of the policy that it ran.
TriedPolicy tried_policy(const std::string& policy, const Entry& entry);

}  // namespace cubscope
