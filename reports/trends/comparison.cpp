#include "reports/trends/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <tuple>

namespace cubscope {
namespace {

/// A configuration's entries. One may be null.
struct Sides {
  const Entry* base = nullptr;
  const Entry* latest = nullptr;
};

const Measurement* measurement_of(const Entry* entry) {
  return entry != nullptr && entry->measurement ? &*entry->measurement : nullptr;
}

std::string how_to_get_rounds(Origin origin, int rounds) {
  switch (origin) {
    case Origin::google_benchmark:
      return fmt::format("--benchmark_repetitions={}", rounds);
    case Origin::nvbench:
      return fmt::format("a folder of {} runs", rounds);
    default:
      return fmt::format("--rounds {}", rounds);
  }
}

std::string remark_on(const TimeRatio& times, const Measurement& base, const Measurement& latest,
                      Origin origin) {
  std::vector<std::string> parts;
  if (!times.interval) {
    parts.push_back(fmt::format("one round a side; use {}", how_to_get_rounds(origin, 5)));
  } else if (times.rounds_needed) {
    parts.push_back(
        fmt::format("{} a side should settle it", how_to_get_rounds(origin, *times.rounds_needed)));
  } else if (times.speed == Speed::inconclusive) {
    parts.emplace_back(
        "100 rounds would not settle it; try a quieter machine or another threshold");
  }
  if (times.outliers != 0) {
    parts.push_back(fmt::format("{} outlying round{} set aside", times.outliers,
                                times.outliers > 1 ? "s" : ""));
  }
  if (base.timing_mode != latest.timing_mode) {
    parts.push_back(
        fmt::format("timed as {}, and now as {}", base.timing_mode, latest.timing_mode));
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
  const auto [base, latest] = sides;
  if (latest == nullptr) {
    return base->measurement
               ? std::pair(may_be_removed ? Ruling::removed : Ruling::missing, "not in the new run")
               : std::pair(Ruling::unmeasured, "not in the new run");
  }
  if (latest->measurement) {
    return {Ruling::added, base == nullptr ? "not in the base" : "was " + base->outcome()};
  }
  if (is_failure(latest->status)) {
    if (base != nullptr && base->status == latest->status && base->fails() == latest->fails()) {
      return {Ruling::unmeasured, "still " + latest->outcome()};
    }
    // A known bug is a regression only where the base was right.
    return {
        latest->fails() || measurement_of(base) != nullptr ? Ruling::failed : Ruling::unmeasured,
        latest->outcome()};
  }
  return {measurement_of(base) != nullptr ? Ruling::skipped : Ruling::unmeasured, latest->reason};
}

ComparedCase case_of(const Sides& sides) {
  const Entry& entry = *(sides.latest == nullptr ? sides.base : sides.latest);
  ComparedCase result{entry.name, entry.family};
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

std::vector<ComparedCase> compare_cases(const std::vector<Sides>& all, const GateOptions& options,
                                        const Context& context) {
  std::vector<ComparedCase> cases;
  std::vector<Sides> timed;
  std::vector<Contest> contests;
  for (const Sides& sides : all) {
    const Measurement* base = measurement_of(sides.base);
    const Measurement* latest = measurement_of(sides.latest);
    if (base != nullptr && latest != nullptr) {
      timed.push_back(sides);
      contests.push_back({base->rounds, latest->rounds,
                          options.tolerance.for_call(base->timing_mode == "blocking")});
    } else {
      ComparedCase& one = cases.emplace_back(case_of(sides));
      // What an incomplete run lacks was not removed.
      std::tie(one.ruling, one.remark) =
          rule_on_status(sides, options.allow_removed && context.complete);
    }
  }
  const std::vector<TimeRatio> ratios = compare_rounds(contests);
  for (std::size_t i = 0; i < timed.size(); ++i) {
    const TimeRatio& times = ratios[i];
    ComparedCase& one = cases.emplace_back(case_of(timed[i]));
    one.ruling = ruling_of(times.speed);
    one.base_time = times.base_time;
    one.new_time = times.new_time;
    one.ratio = times.ratio();
    one.interval = times.interval;
    one.tolerance = contests[i].tolerance.share_of(times.base_time);
    one.remark = remark_on(times, *measurement_of(timed[i].base), *measurement_of(timed[i].latest),
                           context.origin);
  }
  return cases;
}

void judge_contexts(Comparison& comparison, const Context& base, const Context& latest) {
  std::vector<std::string>& notes = comparison.notes;
  const bool shares_process =
      base.origin == Origin::google_benchmark || latest.origin == Origin::google_benchmark;
  if (shares_process) {
    notes.emplace_back(
        "Google Benchmark's repetitions count as rounds, but they share a process, so the "
        "intervals are too narrow. A folder of separate runs, without repetitions, avoids that.");
  } else if (base.gpu && !latest.gpu) {
    comparison.faults.push_back(fmt::format("The base ran on {}, and the new run had no GPU: {}.",
                                            base.gpu->name,
                                            latest.no_gpu_reason.value_or("none was found")));
  } else if (gpu_name(base) != gpu_name(latest)) {
    comparison.gates_times = false;
    notes.emplace_back(
        "The GPUs differ, so this is a comparison and not a gate: only a wrong result, a crash or "
        "an incomplete run fails it.");
  } else if (base.origin == Origin::cubscope && !base.gpu) {
    notes.emplace_back("Neither run had a GPU, so nothing here measures CUB.");
  }
  if (base.origin != Origin::cubscope || latest.origin != Origin::cubscope) {
    notes.emplace_back("Times from other harnesses belong to results that were not validated.");
  }
  if (!latest.complete) {
    comparison.faults.emplace_back(
        "The new run is incomplete: it was cut short, or lacks a shard.");
  }
  if (!base.complete) {
    notes.emplace_back("The base is incomplete.");
  }
}

void note_cases(Comparison& comparison, const Context& latest) {
  const Tolerance& tolerance = comparison.tolerance;
  const auto below_floor = std::ranges::count_if(comparison.cases, [&](const ComparedCase& one) {
    return one.ruling == Ruling::same && one.interval && one.interval->low > 1 &&
           one.ratio > 1 + tolerance.threshold;
  });
  if (below_floor != 0) {
    comparison.notes.push_back(fmt::format(
        "Only the floor keeps {} from counting as slower; --floor 0 turns it off.", below_floor));
  }
  if (latest.complete &&
      std::ranges::count(comparison.cases, Ruling::missing, &ComparedCase::ruling) != 0) {
    comparison.notes.emplace_back(
        latest.shard ? "The new run is one shard, and workloads move between shards when others "
                       "are added. Compare the folder of all shards."
                     : "--allow-removed accepts configurations that were removed on purpose.");
  }
}

}  // namespace

bool Comparison::fails() const {
  return !faults.empty() || std::ranges::any_of(cases, &ComparedCase::fails);
}

bool Comparison::has_ratio() const {
  return std::ranges::any_of(cases, [](const ComparedCase& one) { return one.ratio.has_value(); });
}

Comparison compare(const NamedResults& base, const NamedResults& latest,
                   const GateOptions& options) {
  const Context& context = latest.results.context;
  Comparison comparison{.base_name = base.name,
                        .new_name = latest.name,
                        .tolerance = options.tolerance,
                        .differences = differences(base.results.context, context)};
  judge_contexts(comparison, base.results.context, context);

  std::map<std::string_view, Sides> by_name;
  for (const Entry& entry : base.results.entries) {
    by_name[entry.name].base = &entry;
  }
  for (const Entry& entry : latest.results.entries) {
    by_name[entry.name].latest = &entry;
  }
  const auto sides = std::views::values(by_name);
  comparison.cases = compare_cases({sides.begin(), sides.end()}, options, context);

  const Ruling mildest_failure = comparison.gates_times ? Ruling::slower : Ruling::failed;
  for (ComparedCase& one : comparison.cases) {
    one.fails = one.ruling <= mildest_failure;
  }
  std::ranges::stable_sort(comparison.cases, {}, [](const ComparedCase& one) {
    return std::pair(one.ruling, -std::abs(std::log(one.ratio.value_or(1))));
  });
  note_cases(comparison, context);
  return comparison;
}

}  // namespace cubscope
