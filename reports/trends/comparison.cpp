#include "reports/trends/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "reports/trends/counterparts.hpp"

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

std::string how_to_get_rounds(Origin origin, int rounds) {
  return origin == Origin::cubscope ? fmt::format("--rounds {}", rounds)
                                    : fmt::format("a folder of {} runs", rounds);
}

std::string remark_on(const TimeRatio& times, const Tolerance& tolerance, const Measurement& base,
                      const Measurement& latest, Origin origin) {
  std::vector<std::string> parts;
  if (times.basis == Basis::size) {
    parts.push_back(fmt::format("{:g}% or more counts whatever the spread", 100 * gross_slowdown));
  } else if (times.speed == Speed::inconclusive && !times.interval) {
    parts.push_back(fmt::format("within the {:.0f}% allowed to single rounds; use {}",
                                100 * tolerance.allowance.share_of(times.base_time),
                                how_to_get_rounds(origin, 5)));
  } else if (times.rounds_needed) {
    parts.push_back(
        fmt::format("{} a side should settle it", how_to_get_rounds(origin, *times.rounds_needed)));
  } else if (times.speed == Speed::inconclusive) {
    parts.emplace_back(
        "100 rounds would not settle it; try a quieter machine or another threshold");
  } else if (times.basis == Basis::allowance && times.speed != Speed::same) {
    parts.push_back(fmt::format("past the {:.0f}% allowed between processes",
                                100 * tolerance.allowance.share_of(times.base_time)));
  }
  if (times.outliers != 0) {
    parts.push_back(fmt::format("{} outlying round{} set aside", times.outliers,
                                times.outliers > 1 ? "s" : ""));
  }
  if (base.timing_mode != latest.timing_mode) {
    parts.push_back(
        fmt::format("timed as {}, and now as {}", base.timing_mode, latest.timing_mode));
  }
  if (latest.timing_mode == "observed" && base.iterations != latest.iterations) {
    parts.push_back(fmt::format("{} calls, and now {}", base.iterations, latest.iterations));
  }
  if (base.was_throttled() || latest.was_throttled()) {
    parts.emplace_back("throttled");
  }
  return fmt::to_string(fmt::join(parts, "; "));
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

/// A configuration with a time on both sides.
struct TimedSides {
  Sides sides;
  const Measurement* base;
  const Measurement* latest;

  [[nodiscard]] bool is_on_host() const {
    return base->timing_mode == "host" && latest->timing_mode == "host";
  }

  /// That of the stricter mode, if the mode has changed.
  [[nodiscard]] Tolerance tolerance(const ToleranceOptions& options) const {
    const Tolerance before = options.for_call(base->timing_mode, base->device_allocations != 0);
    const Tolerance after = options.for_call(latest->timing_mode, latest->device_allocations != 0);
    return before.floor <= after.floor ? before : after;
  }

  [[nodiscard]] Contest contest(const ToleranceOptions& options) const {
    return {base->rounds, latest->rounds, tolerance(options)};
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

void add_timed(Comparison& comparison, const std::vector<TimedSides>& timed, bool are_references,
               Origin origin) {
  std::vector<Contest> contests;
  contests.reserve(timed.size());
  for (const TimedSides& one : timed) {
    contests.push_back(one.contest(comparison.options.tolerance));
  }
  const std::vector<TimeRatio> ratios = compare_rounds(contests);
  for (std::size_t i = 0; i < timed.size(); ++i) {
    const TimeRatio& times = ratios[i];
    ComparedCase& one = comparison.cases.emplace_back(case_of(timed[i].sides));
    one.ruling = ruling_of(times.speed);
    one.is_reference = are_references;
    one.base_time = times.base_time;
    one.new_time = times.new_time;
    one.ratio = times.ratio();
    one.interval = times.interval;
    one.tolerance = contests[i].tolerance.share_of(times.base_time);
    one.remark = are_references ? "a reference point"
                                : remark_on(times, contests[i].tolerance, *timed[i].base,
                                            *timed[i].latest, origin);
    add_kernel_changes(one, timed[i], times.speed);
  }
}

void add_cases(Comparison& comparison, const Results& base, const Results& latest) {
  std::map<std::string_view, Sides> by_name;
  const auto enter = [&](const std::vector<Entry>& entries, const Entry* Sides::* side) {
    for (const Entry& entry : entries) {
      by_name[entry.name].*side = &entry;
    }
  };
  const std::vector<Entry> base_sites = base.site_entries();
  const std::vector<Entry> latest_sites = latest.site_entries();
  enter(base.entries, &Sides::base);
  enter(base_sites, &Sides::base);
  enter(latest.entries, &Sides::latest);
  enter(latest_sites, &Sides::latest);
  join_counterparts(by_name, comparison.options.gates);
  std::vector<TimedSides> on_gpu;
  std::vector<TimedSides> on_host;
  for (const auto& [name, sides] : by_name) {
    const TimedSides timed{sides, measurement_of(sides.base), measurement_of(sides.latest)};
    if (timed.base != nullptr && timed.latest != nullptr) {
      (timed.is_on_host() ? on_host : on_gpu).push_back(timed);
    } else {
      ComparedCase& one = comparison.cases.emplace_back(case_of(sides));
      // What a part of a run lacks was not removed.
      std::tie(one.ruling, one.remark) =
          rule_on_status(sides, comparison.options.allow_removed && latest.context.is_whole());
      if (sides.counterparts) {
        one.remark += "; --no-gate pairs it with " + sides.counterparts->base->name;
        const TimedSides pair{sides, measurement_of(sides.counterparts->base), timed.latest};
        add_kernel_changes(
            one, pair, compare_rounds({pair.contest(comparison.options.tolerance)}).front().speed);
      }
    }
  }
  const Origin origin = latest.context.origin;
  add_timed(comparison, on_gpu, false, origin);
  add_timed(comparison, on_host, !on_gpu.empty() && origin == Origin::cubscope, origin);
}

void judge_contexts(Comparison& comparison, const Context& base, const Context& latest) {
  if (base.gpu && !latest.gpu && base.origin == latest.origin) {
    comparison.faults.push_back(fmt::format("The base ran on {}, and the new run had no GPU: {}.",
                                            base.gpu->name,
                                            latest.no_gpu_reason.value_or("none was found")));
  }
  for (const Difference& difference : comparison.differences) {
    if (difference.bearing == Bearing::bars_gate) {
      comparison.gates_times = false;
      comparison.obstacles.push_back(
          fmt::format("The times cannot be compared: {}.", difference.describe()));
    }
  }
  // One shard may be held to the same shard.
  const auto is_partial = [&](const Context& context) {
    return base.shard == latest.shard ? !context.complete : !context.is_whole();
  };
  if (is_partial(latest)) {
    comparison.faults.emplace_back(
        "The new run is incomplete: it was cut short, or lacks a shard.");
  }
  if (is_partial(base)) {
    comparison.obstacles.emplace_back(
        "The base is incomplete: it was cut short, or lacks a shard.");
  }
  if (base.origin != Origin::cubscope || latest.origin != Origin::cubscope) {
    comparison.notes.emplace_back(
        "Times from other harnesses belong to results that were not validated.");
  } else if (!base.gpu && !latest.gpu) {
    comparison.notes.emplace_back("Neither run had a GPU, so nothing here measures CUB.");
  }
}

void judge_profiles(Comparison& comparison, const Results& base, const Results& latest) {
  for (const Results* side : {&base, &latest}) {
    if (side->profile && side->profile->obstacle) {
      comparison.obstacles.push_back(fmt::format("The {} is no profile: {}.",
                                                 side == &base ? "base" : "new run",
                                                 *side->profile->obstacle));
    }
  }
  if (latest.profile) {
    comparison.notes.emplace_back(
        "A site's time is that of one call as observed, whose result was not validated.");
    for (const ReportedFinding& reported : latest.findings) {
      comparison.faults.push_back(fmt::format("The new profile has an error at {}:{}: {}",
                                              reported.finding.file, reported.finding.line,
                                              reported.finding.message));
    }
  }
}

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
  if (!faults.empty() || std::ranges::any_of(cases, &ComparedCase::fails)) {
    return GateAnswer::failed;
  }
  return obstacles.empty() ? GateAnswer::passed : GateAnswer::no_verdict;
}

bool Comparison::has_ratio() const {
  return std::ranges::any_of(cases, [](const ComparedCase& one) { return one.ratio.has_value(); });
}

Comparison compare(const NamedResults& base, const NamedResults& latest,
                   const GateOptions& options) {
  const Context& context = latest.results.context;
  Comparison comparison{.base_name = base.name,
                        .new_name = latest.name,
                        .options = options,
                        .gates_times = options.gates,
                        .differences = differences(base.results.context, context)};
  judge_contexts(comparison, base.results.context, context);
  judge_profiles(comparison, base.results, latest.results);
  add_cases(comparison, base.results, latest.results);
  if (!comparison.has_ratio()) {
    comparison.obstacles.emplace_back(
        "There is nothing to compare: no configuration has a time in both runs.");
  }

  const Ruling mildest_failure = comparison.gates_times ? Ruling::slower : Ruling::failed;
  for (ComparedCase& one : comparison.cases) {
    one.fails = options.gates && !one.is_reference && one.ruling <= mildest_failure;
  }
  std::ranges::stable_sort(comparison.cases, {}, [](const ComparedCase& one) {
    return std::tuple(one.is_reference, one.ruling, -std::abs(std::log(one.ratio.value_or(1))));
  });
  note_cases(comparison, context);
  return comparison;
}

}  // namespace cubscope
