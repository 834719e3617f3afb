#include "reports/trends/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include "reports/model/units.hpp"
#include "reports/trends/conditions.hpp"
#include "reports/trends/counterparts.hpp"
#include "reports/trends/remarks.hpp"
#include "reports/trends/site_totals.hpp"
#include "reports/trends/whole_suite.hpp"

// Pairs the configurations or sites of two runs, rules on each, and gives the gate's answer.
// ratio.cpp judges the times, and conditions.cpp all else.

namespace cubscope {
namespace {

/// A configuration's entries. One may be null.
struct Sides {
  const Entry* base = nullptr;
  const Entry* latest = nullptr;
  std::optional<Counterparts> counterparts;  ///< If it has no namesake, but one like it.
};

const Measurement* measurement_of(const Entry* entry) {
  return entry != nullptr && entry->measurement ? &*entry->measurement : nullptr;
}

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
  const Entry& entry = *(sides.latest == nullptr ? sides.base : sides.latest);
  const bool is_pair = sides.counterparts && sides.base != nullptr;
  ComparedCase result{is_pair ? sides.counterparts->name : entry.name, entry.family};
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

/// Side by side, counterparts are one case. A gate still misses the one and finds the other added.
void join_counterparts(std::map<std::string_view, Sides>& by_name, bool gates) {
  Entries only_base;
  Entries only_latest;
  for (const auto& [name, sides] : by_name) {
    if (sides.latest == nullptr && sides.base->measurement) {
      only_base.push_back(sides.base);
    } else if (sides.base == nullptr && sides.latest->measurement) {
      only_latest.push_back(sides.latest);
    }
  }
  for (const Counterparts& pair : find_counterparts(only_base, only_latest)) {
    by_name[pair.latest->name] = {gates ? nullptr : pair.base, pair.latest, pair};
    if (!gates) {
      by_name.erase(pair.base->name);
    }
  }
}

const Measurement* find_time(const LatestRun& run, const std::string& name) {
  const auto found = run.find(name);
  return found != run.end() && found->second ? &*found->second : nullptr;
}

/// A configuration with a time on both sides.
struct TimedSides {
  Sides sides;
  const Measurement* base;
  const Measurement* latest;

  [[nodiscard]] bool is_on_host() const {
    return base->timing_mode == "host" && latest->timing_mode == "host";
  }

  [[nodiscard]] Contest contest(const ToleranceOptions& options,
                                const LatestRuns& latest_runs) const {
    // That of the stricter mode, if the mode has changed.
    Tolerance tolerance = options.for_time(*base);
    if (latest->timing_mode != base->timing_mode) {
      tolerance = std::ranges::min(tolerance, options.for_time(*latest), {}, &Tolerance::floor);
    }
    Contest contest{base->rounds, latest->rounds, tolerance};
    const auto excuse_of = [&](const Measurement& measured) {
      Excuse excuse = excuse_allocating(*base, measured);
      if (tolerance.is_users_threshold) {
        excuse.from_doubt = std::min(excuse.from_doubt, 0.0);
      }
      return excuse;
    };
    contest.excuse = excuse_of(*latest);
    if (const Measurement* last = find_time(latest_runs.of_new, sides.latest->name)) {
      contest.latest_run = last->real_time - excuse_of(*last).from_doubt;
    }
    if (const Measurement* last = find_time(
            latest_runs.of_base, (sides.base != nullptr ? sides.base : sides.latest)->name)) {
      contest.latest_run_of_base = last->real_time;
    }
    return contest;
  }
};

/// Only a time that is shown to have moved is explained: noise has no cause in a kernel.
void add_kernel_changes(ComparedCase& one, const TimedSides& timed, Speed speed) {
  const Measurement& base = *timed.base;
  const Measurement& latest = *timed.latest;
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

/// Makes the cases of a comparison.
class CaseMaker {
 public:
  CaseMaker(Comparison& comparison, const Results& base, const Results& latest,
            const LatestRuns& latest_runs)
      : comparison_(comparison), base_(base), latest_(latest), latest_runs_(latest_runs) {}

  void add_configurations() {
    std::map<std::string_view, Sides> by_name;
    for (const Entry& entry : base_.entries) {
      by_name[entry.name].base = &entry;
    }
    for (const Entry& entry : latest_.entries) {
      by_name[entry.name].latest = &entry;
    }
    join_counterparts(by_name, comparison_.options.gates);
    std::vector<TimedSides> on_gpu;
    std::vector<TimedSides> on_host;
    for (const auto& [name, sides] : by_name) {
      const TimedSides timed{sides, measurement_of(sides.base), measurement_of(sides.latest)};
      if (timed.base != nullptr && timed.latest != nullptr) {
        (timed.is_on_host() ? on_host : on_gpu).push_back(timed);
      } else {
        add_untimed(sides);
      }
    }
    const bool has_references = !on_gpu.empty() && origin() == Origin::cubscope;
    std::vector<Contest> gated = add_timed(on_gpu, false);
    std::vector<Contest> of_host = add_timed(on_host, has_references);
    if (!has_references) {
      std::ranges::move(of_host, std::back_inserter(gated));
    }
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

  /// That a site came, went or has another name is no verdict: its time is in the sum.
  void add_sites(const Profile& base, const Profile& latest) {
    const std::vector<Entry> before = site_totals(base);
    const std::vector<Entry> after = site_totals(latest);
    std::vector<TimedSides> timed;
    for (const SitePair& pair : pair_sites(base, latest)) {
      Sides sides{pair.base ? &before[*pair.base] : nullptr,
                  pair.latest ? &after[*pair.latest] : nullptr};
      if (sides.base != nullptr && sides.latest != nullptr &&
          sides.base->name != sides.latest->name) {
        sides.counterparts = {sides.base, sides.latest,
                              concat(sides.latest->name, ", against ", sides.base->name)};
      }
      if (const TimedSides both{sides, measurement_of(sides.base), measurement_of(sides.latest)};
          both.base != nullptr && both.latest != nullptr) {
        timed.push_back(both);
      } else {
        ComparedCase& one = comparison_.cases.emplace_back(case_of(sides));
        std::tie(one.ruling, one.remark) = rule_on_status(sides, true);
        one.ruling = one.ruling == Ruling::skipped ? Ruling::unmeasured : one.ruling;
      }
    }
    add_timed(timed, false);

    const Entry base_sum = all_sites(base);
    const Entry new_sum = all_sites(latest);
    if (base_sum.measurement && new_sum.measurement) {
      const TimedSides sums{{&base_sum, &new_sum}, &*base_sum.measurement, &*new_sum.measurement};
      Contest contest = contest_of(sums);
      const Excuse most = most_excuse_of_sum(base, latest);
      contest.excuse.from_doubt = std::min(contest.excuse.from_doubt, most.from_doubt);
      contest.excuse.from_failure = std::min(contest.excuse.from_failure, most.from_failure);
      std::vector<double> weights(before.size());
      std::ranges::transform(before, weights.begin(), [](const Entry& site) {
        return site.measurement ? site.measurement->real_time : 0;
      });
      narrow_allowance(contest, weights);
      comparison_.wholes.push_back(timed_case(sums, contest, compare_rounds({contest}).front()));
    }
  }

  /// Says once what keeps the inconclusive times from passing.
  void add_doubts() {
    if (doubts_.empty() || !comparison_.gates_times) {
      return;
    }
    const auto most = std::ranges::max_element(doubts_, {}, [](const TimeRatio& times) {
      return times.rounds_needed.value_or(std::numeric_limits<int>::max());
    });
    comparison_.obstacles.push_back(
        fmt::format("{} may be noise, but would be too large to pass: {}.",
                    counted(doubts_.size(), "slowdown"), how_to_settle(*most, origin())));
  }

 private:
  [[nodiscard]] Origin origin() const { return latest_.context.origin; }

  [[nodiscard]] Contest contest_of(const TimedSides& timed) const {
    return timed.contest(comparison_.options.tolerance, latest_runs_);
  }

  void add_untimed(const Sides& sides) {
    ComparedCase& one = comparison_.cases.emplace_back(case_of(sides));
    // What a part of a run lacks was not removed.
    std::tie(one.ruling, one.remark) =
        rule_on_status(sides, comparison_.options.allow_removed && latest_.context.is_whole());
    if (sides.counterparts) {
      one.remark += "; --no-gate pairs it with " + sides.counterparts->base->name;
      const TimedSides pair{sides, measurement_of(sides.counterparts->base),
                            measurement_of(sides.latest)};
      add_kernel_changes(one, pair, compare_rounds({contest_of(pair)}).front().speed);
    }
  }

  void enter_times(ComparedCase& one, const Contest& contest, const TimeRatio& times) {
    one.ruling = ruling_of(times.speed);
    one.base_time = times.base_time;
    one.new_time = times.new_time;
    one.ratio = times.ratio();
    one.interval = times.interval;
    one.not_excluded = times.not_excluded;
    one.tolerance = contest.tolerance.share_of(times.base_time);
    one.remark = one.is_reference ? "a reference point" : remark_on(times, contest, origin());
    one.is_in_doubt = comparison_.gates_times && !one.is_reference && times.doubt != Doubt::none;
    if (one.is_in_doubt) {
      doubts_.push_back(times);
    }
  }

  ComparedCase timed_case(const TimedSides& timed, const Contest& contest, const TimeRatio& times,
                          bool is_reference = false) {
    ComparedCase one = case_of(timed.sides);
    one.is_reference = is_reference;
    enter_times(one, contest, times);
    if (!is_reference) {
      add_what_else_changed(one.remark, *timed.base, *timed.latest);
    }
    add_kernel_changes(one, timed, times.speed);
    if (const auto last = latest_runs_.of_new.find(timed.sides.latest->name);
        last != latest_runs_.of_new.end() && !last->second) {
      one.ruling = Ruling::skipped;
      one.remark = "the latest run has no time for it";
    }
    return one;
  }

  std::vector<Contest> add_timed(const std::vector<TimedSides>& timed, bool are_references) {
    std::vector<Contest> contests(timed.size());
    std::ranges::transform(timed, contests.begin(),
                           [&](const TimedSides& one) { return contest_of(one); });
    const std::vector<TimeRatio> ratios = compare_rounds(contests);
    for (std::size_t i = 0; i < timed.size(); ++i) {
      comparison_.cases.push_back(timed_case(timed[i], contests[i], ratios[i], are_references));
    }
    return contests;
  }

  /// Its remark is out of sight if the time is the same.
  void note_scratch(std::vector<TimedSides> timed) {
    std::erase_if(timed,
                  [](const TimedSides& one) { return !scratch_grew(*one.base, *one.latest); });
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

  Comparison& comparison_;
  const Results& base_;
  const Results& latest_;
  const LatestRuns& latest_runs_;
  std::vector<TimeRatio> doubts_;
};

void note_cases(Comparison& comparison, const Context& latest) {
  const auto below_floor = std::ranges::count_if(comparison.cases, [&](const ComparedCase& one) {
    return one.ruling == Ruling::same && one.interval && one.interval->low > 1 &&
           one.ratio > 1 + comparison.options.tolerance.threshold;
  });
  if (below_floor != 0) {
    comparison.notes.push_back(fmt::format(
        "Only the floor keeps {} from counting as slower; --floor 0 turns it off.", below_floor));
  }
  if (latest.complete && comparison.gates_times &&
      std::ranges::count(comparison.cases, Ruling::missing, &ComparedCase::ruling) != 0) {
    comparison.notes.emplace_back(
        latest.shard ? "The new run is one shard, and workloads move between shards when others "
                       "are added. Compare the folder of all shards."
                     : "--allow-removed accepts configurations that were removed on purpose.");
  }
}

}  // namespace

GateAnswer Comparison::answer() const {
  if (!options.gates) {
    return GateAnswer::not_gated;
  }
  if (!faults.empty() || std::ranges::any_of(cases, &ComparedCase::fails) ||
      std::ranges::any_of(wholes, &ComparedCase::fails)) {
    return GateAnswer::failed;
  }
  return obstacles.empty() ? GateAnswer::passed : GateAnswer::no_verdict;
}

bool Comparison::has_ratio() const {
  return !wholes.empty() ||
         std::ranges::any_of(cases, [](const ComparedCase& one) { return one.ratio.has_value(); });
}

LatestRun latest_run_of(const std::vector<NamedResults>& parts) {
  std::vector<Context> contexts(parts.size());
  std::ranges::transform(parts, contexts.begin(),
                         [](const NamedResults& part) { return part.results.context; });
  std::set<std::string> timed;
  LatestRun latest;
  for (const std::size_t part : order_of_runs(contexts).oldest_first) {
    for (const Entry& entry : subjects_of(parts[part].results)) {
      if (timed.contains(entry.name)) {
        latest[entry.name] = entry.measurement;
      } else if (entry.measurement) {
        timed.insert(entry.name);
      }
    }
  }
  return latest;
}

Comparison compare(const NamedResults& base, const NamedResults& latest, const GateOptions& options,
                   const LatestRuns& latest_runs) {
  const Context& context = latest.results.context;
  Comparison comparison{.base_name = base.name,
                        .new_name = latest.name,
                        .options = options,
                        .gates_times = options.gates,
                        .differences = differences(base.results.context, context)};
  judge_conditions(comparison, base.results, latest.results);
  CaseMaker maker(comparison, base.results, latest.results, latest_runs);
  maker.add_configurations();
  if (base.results.profile || latest.results.profile) {
    maker.add_sites(base.results.profile.value_or(Profile{}),
                    latest.results.profile.value_or(Profile{}));
  }
  maker.add_doubts();
  if (!comparison.has_ratio()) {
    comparison.obstacles.emplace_back(
        "There is nothing to compare: no configuration has a time in both runs.");
  }

  const Ruling mildest_failure = comparison.gates_times ? Ruling::slower : Ruling::failed;
  for (std::vector<ComparedCase>* cases : {&comparison.cases, &comparison.wholes}) {
    for (ComparedCase& one : *cases) {
      one.fails = options.gates && !one.is_reference && one.ruling <= mildest_failure;
    }
  }
  std::ranges::stable_sort(comparison.cases, {}, [](const ComparedCase& one) {
    return std::tuple(one.is_reference, one.ruling, !one.is_in_doubt,
                      -std::abs(std::log(one.ratio.value_or(1))));
  });
  note_cases(comparison, context);
  return comparison;
}

}  // namespace cubscope
