#include "reports/trends/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/model/units.hpp"
#include "reports/trends/site_totals.hpp"

// The part of a comparison that rests on no time.

namespace cubscope {
namespace {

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

double time_outside_sites(const Profile& profile) {
  double time = profile.gpu_us;
  for (const Site& site : profile.sites) {
    time -= site.gpu_us;
  }
  return std::max(time, 0.0);
}

void judge_profiles(Comparison& comparison, const Results& base, const Results& latest) {
  for (const Results* side : {&base, &latest}) {
    if (!side->profile) {
      continue;
    }
    const char* name = side == &base ? "base" : "new run";
    const std::optional<std::string> gap = calls_left_out(*side->profile);
    if (side->profile->obstacle) {
      comparison.obstacles.push_back(
          fmt::format("The {} is no profile: {}.", name, *side->profile->obstacle));
    } else if (gap) {
      comparison.obstacles.push_back(fmt::format("The totals of the {} are short. {}", name, *gap));
    }
    // Beside totals that are short, any would look slower.
    if (side == &base && (gap || side->profile->obstacle || !base.context.complete)) {
      comparison.gates_times = false;
    }
  }
  if (base.profile.has_value() != latest.profile.has_value()) {
    comparison.obstacles.emplace_back("Only one of the runs has a profile.");
  }
  if (base.profile && latest.profile) {
    comparison.notes.emplace_back(
        "A site's time is the total of its calls as observed, allocating included. Their results "
        "were not validated.");
    const double before = time_outside_sites(*base.profile);
    const double after = time_outside_sites(*latest.profile);
    if (after - before > Tolerance{}.threshold * base.profile->gpu_us) {
      comparison.notes.push_back(
          fmt::format("The program's other kernels, which are not judged, took {} and now take {}.",
                      format_time(before), format_time(after)));
    }
  }
}

/// A benchmark's findings are judged by its status, and those of `diagnose` are planted.
void judge_findings(Comparison& comparison, const Results& latest) {
  const CheckSummary check = latest.check.value_or(CheckSummary{});
  for (const ReportedFinding& reported : latest.findings) {
    if (const Finding& finding = reported.finding;
        reported.benchmark.empty() && check.fails_on(reported)) {
      comparison.faults.push_back(fmt::format("The new run has a finding at {}:{}, {}: {}",
                                              finding.file, finding.line, name_of(finding.severity),
                                              finding.message));
    }
  }
}

void judge_checks(Comparison& comparison, const Results& base, const Results& latest) {
  if (!latest.check) {
    if (base.check) {
      comparison.notes.emplace_back("The base has the check of a program, and the new run none.");
    }
  } else if (std::ranges::any_of(latest.check->each_program(), &CheckedProgram::failed)) {
    comparison.faults.emplace_back("The program that the new run checked has failed.");
  } else if (const std::optional<std::string> obstacle = latest.check->obstacle()) {
    comparison.obstacles.push_back(fmt::format("In the new run, {}.", *obstacle));
  }
}

}  // namespace

void judge_conditions(Comparison& comparison, const Results& base, const Results& latest) {
  judge_contexts(comparison, base.context, latest.context);
  judge_profiles(comparison, base, latest);
  judge_findings(comparison, latest);
  judge_checks(comparison, base, latest);
}

}  // namespace cubscope
