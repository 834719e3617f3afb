#include "reports/model/diagnosis.hpp"

#include <algorithm>

namespace cubscope {

void Diagnosis::conclude(const Attempt& wrong_attempt, const Attempt& fixed_attempt) {
  wrong = wrong_attempt;
  if (wrong_attempt.skipped) {
    outcome = Reproduction::skipped;
    return;
  }
  fixed = fixed_attempt;

  // Any call may draw some advice; it counts only where it is what the entry is about.
  const auto objects = [&](const Attempt& attempt) {
    return std::ranges::any_of(attempt.evidence, [&](const Finding& finding) {
      return finding.severity != Severity::note || finding.rule == rule;
    });
  };
  constexpr double clearly_slower = 1.25;
  const bool slower = wrong_attempt.microseconds && fixed_attempt.microseconds &&
                      *wrong_attempt.microseconds > clearly_slower * *fixed_attempt.microseconds;
  if (wrong_attempt.went_wrong() || slower) {
    outcome = Reproduction::reproduced;
  } else {
    outcome = objects(wrong_attempt) ? Reproduction::latent : Reproduction::not_reproduced;
  }
  fix_is_clean = !fixed_attempt.went_wrong() && !objects(fixed_attempt);
}

}  // namespace cubscope
