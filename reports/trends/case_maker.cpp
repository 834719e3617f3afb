#include "reports/trends/case_maker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "reports/model/units.hpp"
#include "reports/trends/remarks.hpp"
#include "reports/trends/site_totals.hpp"
#include "reports/trends/whole_suite.hpp"

// Makes a contest of each pair for ratio.cpp to judge, and a case of the outcome.

namespace cubscope {
namespace {

Ruling ruling_of(Speed speed) {
  return std::array{Ruling::slower, Ruling::faster, Ruling::same, Ruling::inconclusive}.at(
      static_cast<std::size_t>(speed));
}

/// For a configuration that lacks a time on one side at least.
std::pair<Ruling, std::string> rule_on_status(const Sides& sides, bool may_be_removed) {
  const Entry* base = sides.base;
  const Entry* latest = sides.latest;
  if (latest == nullptr) {
    return base->measurement
               ? std::pair(may_be_removed ? Ruling::removed : Ruling::missing, "not in the new run")
               : std::pair(Ruling::unmeasured, "not in the new run");
  }
  if (latest->measurement) {
    return {Ruling::added, base == nullptr ? "not in the base" : "was " + base->outcome()};
  }
  if (is_failure(latest->status)) {
    // A known bug is a regression only where the base was right.
    return {
        latest->fails() || measurement_of(base) != nullptr ? Ruling::failed : Ruling::unmeasured,
        (base != nullptr && base->status == latest->status ? "still " : "") + latest->outcome()};
  }
  return {measurement_of(base) != nullptr ? Ruling::skipped : Ruling::unmeasured, latest->reason};
}

ComparedCase case_of(const Sides& sides) {
  ComparedCase result{
      .name = sides.name(), .family = sides.entry().family, .is_accepted = sides.is_accepted};
  if (const Measurement* base = measurement_of(sides.base)) {
    result.base_time = base->real_time;
    result.base_rounds = base->rounds.size();
  }
  if (const Measurement* latest = measurement_of(sides.latest)) {
    result.new_time = latest->real_time;
    result.new_rounds = latest->rounds.size();
  }
  return result;
}

/// Only a time that is shown to have moved is explained: noise has no cause in a kernel.
void add_kernel_changes(ComparedCase& one, const Measurement& base, const Measurement& latest,
                        Speed speed) {
  if (!base.kernels || !latest.kernels) {
    return;
  }
  one.kernels = compare_kernels(*base.kernels, *latest.kernels);
  // A net time is that of one repetition, and its kernel makes many.
  const double moved_by = latest.timing_mode == "net"
                              ? latest.kernel_time.value_or(0) - base.kernel_time.value_or(0)
                              : latest.real_time - base.real_time;
  if (speed == Speed::slower || speed == Speed::faster) {
    one.explanation = explain_change(one.kernels, moved_by);
  }
}

}  // namespace

struct CaseMaker::TimedSides {
  Sides sides;
  const Measurement* base = nullptr;
  const Measurement* latest = nullptr;
  const BaseLevel* level = nullptr;
  const Measurement* last_of_base = nullptr;  ///< These two are of a folder's latest run.
  const Measurement* last_of_new = nullptr;

  [[nodiscard]] bool has_both() const { return base != nullptr && latest != nullptr; }

  [[nodiscard]] bool is_on_host() const {
    return base->timing_mode == "host" && latest->timing_mode == "host";
  }

  void hold_to(const BaseLevel* current) {
    level = current;
    base = current != nullptr ? &current->measurement : base;
  }
};

void CaseMaker::add_configurations(const std::vector<Sides>& pairs) {
  std::vector<TimedSides> on_gpu;
  std::vector<TimedSides> on_host;
  for (const Sides& sides : pairs) {
    if (const TimedSides timed = timed_sides(sides); timed.has_both()) {
      (timed.is_on_host() ? on_host : on_gpu).push_back(timed);
    } else {
      add_untimed(sides);
    }
  }
  // Host variants do not stand in for times on the GPU that were accepted as lost.
  const bool has_references =
      latest_.origin == Origin::cubscope &&
      (!on_gpu.empty() || std::ranges::any_of(pairs, [](const Sides& sides) {
        const Measurement* base = measurement_of(sides.base);
        return sides.is_accepted && base != nullptr && base->timing_mode != "host";
      }));
  std::vector<Contest> gated = add_timed(on_gpu, false);
  std::ranges::move(add_timed(on_host, has_references), std::back_inserter(gated));
  if (gated.size() > 1) {
    const Contest whole = whole_suite(gated);
    ComparedCase& one =
        comparison_.wholes.emplace_back(ComparedCase{"all configurations", "suite"});
    one.base_rounds = whole.base.size();
    one.new_rounds = whole.latest.size();
    enter_times(one, whole, compare_rounds({whole}).front());
  }
  note_scratch(on_gpu);
}

void CaseMaker::add_sites(const std::vector<Sides>& pairs) {
  std::vector<TimedSides> timed;
  for (const Sides& sides : pairs) {
    if (const TimedSides both = timed_sides(sides); both.has_both()) {
      timed.push_back(both);
    } else {
      ComparedCase& one = comparison_.cases.emplace_back(case_of(sides));
      std::tie(one.ruling, one.remark) = rule_on_status(sides, true);
      one.ruling = one.ruling == Ruling::skipped ? Ruling::unmeasured : one.ruling;
    }
  }
  add_timed(timed, false);
}

void CaseMaker::add_sum(Profile base, const Profile& latest, const IsAccepted& in_base,
                        const IsAccepted& in_latest) {
  const Entry base_sum = all_sites(base);
  const Entry new_sum = all_sites(latest);
  TimedSides sums = timed_sides({&base_sum, &new_sum});
  if (!sums.has_both()) {
    return;
  }
  // What the folders know of the sum has the accepted sites in it.
  const auto sum_of = [](const LatestRun& run, const IsAccepted& is_accepted) {
    return all_sites(without_sites(run.profile.value_or(Profile{}), is_accepted));
  };
  const Entry last_of_base = sum_of(folders_.of_base, in_base);
  const Entry last_of_new = sum_of(folders_.of_new, in_latest);
  sums.last_of_base = sums.last_of_base != nullptr ? measurement_of(&last_of_base) : nullptr;
  sums.last_of_new = sums.last_of_new != nullptr ? measurement_of(&last_of_new) : nullptr;
  const std::optional<BaseLevel> level =
      levels_ != nullptr ? levels_->of_sum(in_base) : std::nullopt;
  if (level) {
    sums.hold_to(&*level);
    for (Site& site : base.sites) {
      const BaseLevel* of_site = levels_->find(site.id);
      site.allocating_us = of_site != nullptr ? of_site->measurement.cpu_time : site.allocating_us;
    }
  }

  Contest contest = contest_of(sums);
  const Excuse most = most_excuse_of_sum(base, latest);
  contest.excuse.from_doubt = std::min(contest.excuse.from_doubt, most.from_doubt);
  contest.excuse.from_failure = std::min(contest.excuse.from_failure, most.from_failure);
  std::vector<double> weights;
  for (const Entry& site : site_totals(base)) {
    weights.push_back(site.measurement ? site.measurement->real_time : 0);
  }
  narrow_allowance(contest, weights);
  comparison_.wholes.push_back(timed_case(sums, contest, compare_rounds({contest}).front()));
}

void CaseMaker::add_doubts() {
  if (doubts_.empty() || !comparison_.gates_times) {
    return;
  }
  const auto most = std::ranges::max_element(doubts_, {}, [](const TimeRatio& times) {
    return times.rounds_needed.value_or(std::numeric_limits<int>::max());
  });
  comparison_.obstacles.push_back(
      fmt::format("{} may be noise, but would be too large to pass: {}.",
                  counted(doubts_.size(), "slowdown"), how_to_settle(*most, latest_.origin)));
}

CaseMaker::TimedSides CaseMaker::timed_sides(const Sides& sides) const {
  TimedSides timed{sides, measurement_of(sides.base), measurement_of(sides.latest)};
  if (timed.has_both()) {
    timed.hold_to(levels_ != nullptr ? levels_->find(sides.base->name) : nullptr);
    timed.last_of_base = folders_.of_base.time_of(sides.base->name);
    timed.last_of_new = folders_.of_new.time_of(sides.latest->name);
  }
  return timed;
}

Contest CaseMaker::contest_of(const TimedSides& timed) const {
  const Measurement& base = *timed.base;
  const Measurement& latest = *timed.latest;
  // That of the stricter mode, if the mode has changed.
  const ToleranceOptions& options = comparison_.options.tolerance;
  Tolerance tolerance = options.for_time(base);
  if (latest.timing_mode != base.timing_mode) {
    tolerance = std::ranges::min(tolerance, options.for_time(latest), {}, &Tolerance::floor);
  }
  Contest contest{base.rounds, latest.rounds, tolerance};
  const auto excuse_of = [&](const Measurement& measured) {
    Excuse excuse = excuse_allocating(base, measured);
    if (tolerance.is_users_threshold) {
      excuse.from_doubt = std::min(excuse.from_doubt, 0.0);
    }
    return excuse;
  };
  contest.excuse = excuse_of(latest);
  if (const Measurement* last = timed.last_of_new) {
    contest.latest_run = last->real_time - excuse_of(*last).from_doubt;
  }
  if (timed.last_of_base != nullptr) {
    contest.latest_run_of_base = timed.last_of_base->real_time;
  }
  if (timed.level != nullptr) {
    const auto runs = folders_.of_new.runs.find(timed.sides.latest->name);
    contest.runs.emplace(timed.level->spread).new_runs =
        runs == folders_.of_new.runs.end() ? 1 : static_cast<double>(runs->second);
  }
  return contest;
}

void CaseMaker::add_untimed(const Sides& sides) {
  ComparedCase& one = comparison_.cases.emplace_back(case_of(sides));
  // What a part of a run lacks was not removed.
  std::tie(one.ruling, one.remark) =
      rule_on_status(sides, comparison_.options.allow_removed && latest_.is_whole());
  if (sides.counterparts) {
    one.remark += "; --no-gate pairs it with " + sides.counterparts->base->name;
    const TimedSides pair = timed_sides({sides.counterparts->base, sides.latest});
    add_kernel_changes(one, *pair.base, *pair.latest,
                       compare_rounds({contest_of(pair)}).front().speed);
  }
}

void CaseMaker::enter_times(ComparedCase& one, const Contest& contest, const TimeRatio& times) {
  one.ruling = ruling_of(times.speed);
  one.base_time = times.base_time;
  one.new_time = times.new_time;
  one.ratio = times.ratio();
  one.interval = times.interval;
  one.not_excluded = times.not_excluded;
  one.tolerance = contest.tolerance.share_of(times.base_time);
  one.remark = one.is_reference ? "a reference point" : remark_on(times, contest, latest_.origin);
  one.is_in_doubt = comparison_.gates_times && one.is_gated() && times.doubt != Doubt::none;
  if (one.is_in_doubt) {
    doubts_.push_back(times);
  }
}

ComparedCase CaseMaker::timed_case(const TimedSides& timed, const Contest& contest,
                                   const TimeRatio& times, bool is_reference) {
  ComparedCase one = case_of(timed.sides);
  one.is_reference = is_reference;
  one.base_rounds = contest.base.size();
  enter_times(one, contest, times);
  if (!is_reference) {
    add_what_else_changed(one.remark, *timed.base, *timed.latest);
  }
  if (timed.level != nullptr && !timed.level->since.empty()) {
    add_clause(one.remark, "the base is its level since " + timed.level->since);
  }
  add_kernel_changes(one, *timed.base, *timed.latest, times.speed);
  if (const auto last = folders_.of_new.times.find(timed.sides.latest->name);
      last != folders_.of_new.times.end() && !last->second) {
    one.ruling = Ruling::skipped;
    one.remark = "the latest run has no time for it";
  }
  return one;
}

std::vector<Contest> CaseMaker::add_timed(const std::vector<TimedSides>& timed,
                                          bool are_references) {
  std::vector<Contest> contests(timed.size());
  std::ranges::transform(timed, contests.begin(),
                         [&](const TimedSides& one) { return contest_of(one); });
  // The accepted are judged with the rest, so that accepting one changes no other's verdict.
  const std::vector<TimeRatio> ratios = compare_rounds(contests);
  std::vector<Contest> gated;
  for (std::size_t i = 0; i < timed.size(); ++i) {
    comparison_.cases.push_back(timed_case(timed[i], contests[i], ratios[i], are_references));
    if (comparison_.cases.back().is_gated()) {
      gated.push_back(std::move(contests[i]));
    }
  }
  return gated;
}

/// Its remark is out of sight if the time is the same.
void CaseMaker::note_scratch(std::vector<TimedSides> timed) {
  std::erase_if(timed, [](const TimedSides& one) { return !scratch_grew(*one.base, *one.latest); });
  if (!timed.empty()) {
    const TimedSides& most = *std::ranges::max_element(timed, {}, [](const TimedSides& one) {
      return one.latest->temporary_bytes - one.base->temporary_bytes;
    });
    comparison_.notes.push_back(
        fmt::format("The scratch of {} grew by half or more; most in {}, from {} to {}.",
                    counted(timed.size(), "configuration"), most.sides.latest->name,
                    format_bytes(static_cast<double>(most.base->temporary_bytes)),
                    format_bytes(static_cast<double>(most.latest->temporary_bytes))));
  }
}

}  // namespace cubscope
