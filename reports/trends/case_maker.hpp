#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/trends/base_levels.hpp"
#include "reports/trends/comparison.hpp"
#include "reports/trends/pairing.hpp"

namespace cubscope {

/// Rules on each pair of a comparison, and on the whole of those that were not accepted.
class CaseMaker {
 public:
  /// `levels` is null unless the base is a rolling one.
  CaseMaker(Comparison& comparison, const Context& latest, const Folders& folders,
            const BaseLevels* levels)
      : comparison_(comparison), latest_(latest), folders_(folders), levels_(levels) {}

  void add_configurations(const std::vector<Sides>& pairs);

  /// That a site came, went or has another name is no verdict: its time is in the sum.
  void add_sites(const std::vector<Sides>& pairs);

  /// The profiles are without the accepted sites, which each predicate tells for its side.
  using IsAccepted = std::function<bool(const std::string&)>;
  void add_sum(Profile base, const Profile& latest, const IsAccepted& in_base,
               const IsAccepted& in_latest);

  /// Says once what keeps the inconclusive times from passing.
  void add_doubts();

 private:
  struct TimedSides;

  [[nodiscard]] TimedSides timed_sides(const Sides& sides) const;
  [[nodiscard]] Contest contest_of(const TimedSides& timed) const;
  void add_untimed(const Sides& sides);
  void enter_times(ComparedCase& one, const Contest& contest, const TimeRatio& times);
  ComparedCase timed_case(const TimedSides& timed, const Contest& contest, const TimeRatio& times,
                          bool is_reference = false);
  /// Returns the contests of those that gate.
  std::vector<Contest> add_timed(const std::vector<TimedSides>& timed, bool are_references);
  void note_scratch(std::vector<TimedSides> timed);

  Comparison& comparison_;
  const Context& latest_;
  const Folders& folders_;
  const BaseLevels* levels_;
  std::vector<TimeRatio> doubts_;
};

}  // namespace cubscope
