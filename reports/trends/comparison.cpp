#include "reports/trends/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "reports/trends/case_maker.hpp"
#include "reports/trends/conditions.hpp"
#include "reports/trends/site_totals.hpp"

// Gives the gate's answer. pairing.cpp says what is held to what, case_maker.cpp rules on each
// pair, and conditions.cpp on all that is no time.

namespace cubscope {
namespace {

/// Tells the accepted sites of one side by their names.
CaseMaker::IsAccepted accepted_among(const std::vector<Sides>& sites, const Entry* Sides::* side) {
  std::set<std::string> names;
  for (const Sides& pair : sites) {
    if (pair.is_accepted && pair.*side != nullptr) {
      names.insert((pair.*side)->name);
    }
  }
  return [names](const std::string& name) { return names.contains(name); };
}

/// All of a run but its configurations and its accepted sites.
Results conditions_of(const Results& run, const CaseMaker::IsAccepted& is_accepted) {
  return {.context = run.context,
          .findings = run.findings,
          .check = run.check,
          .profile =
              run.profile ? std::optional(without_sites(*run.profile, is_accepted)) : std::nullopt};
}

void add_cases(Comparison& comparison, const Results& base, const Results& latest,
               const Folders& folders) {
  const TotalledProfile base_sites(base.profile.value_or(Profile{}));
  const TotalledProfile new_sites(latest.profile.value_or(Profile{}));
  std::vector<Sides> configurations = pair_configurations(base, latest, comparison.options.gates);
  std::vector<Sides> sites = pair_totals(base_sites, new_sites);
  std::vector<Sides*> pairs;
  for (std::vector<Sides>* kind : {&configurations, &sites}) {
    std::ranges::transform(*kind, std::back_inserter(pairs), [](Sides& one) { return &one; });
  }
  comparison.unmatched = accept_matching(pairs, comparison.options.accepted);

  const CaseMaker::IsAccepted in_base = accepted_among(sites, &Sides::base);
  const CaseMaker::IsAccepted in_latest = accepted_among(sites, &Sides::latest);
  const Results before = conditions_of(base, in_base);
  const Results after = conditions_of(latest, in_latest);
  judge_conditions(comparison, before, after);

  std::optional<BaseLevels> levels;
  if (folders.rolling) {
    comparison.base_runs = folders.rolling->runs.size();
    std::ranges::move(levels.emplace(*folders.rolling, comparison.options.tolerance).notes(),
                      std::back_inserter(comparison.notes));
  }
  CaseMaker maker(comparison, latest.context, folders, levels ? &*levels : nullptr);
  maker.add_configurations(configurations);
  maker.add_sites(sites);
  maker.add_sum(before.profile.value_or(Profile{}), after.profile.value_or(Profile{}), in_base,
                in_latest);
  maker.add_doubts();
}

void require_evidence(Comparison& comparison) {
  const auto is_evidence = [](const ComparedCase& one) { return one.ratio && !one.is_reference; };
  if (!comparison.has_ratio()) {
    comparison.obstacles.emplace_back(
        "There is nothing to compare: no configuration has a time in both runs.");
  } else if (comparison.wholes.empty() && std::ranges::none_of(comparison.cases, is_evidence)) {
    comparison.obstacles.emplace_back(
        "There is nothing left to compare: all that could gate was accepted, and has no time.");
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
      std::ranges::any_of(comparison.cases, [](const ComparedCase& one) {
        return one.ruling == Ruling::missing && !one.is_accepted;
      })) {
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

Comparison compare(const NamedResults& base, const NamedResults& latest, const GateOptions& options,
                   const Folders& folders) {
  const Context& context = latest.results.context;
  Comparison comparison{.base_name = base.name,
                        .new_name = latest.name,
                        .options = options,
                        .gates_times = options.gates,
                        .differences = differences(base.results.context, context)};
  add_cases(comparison, base.results, latest.results, folders);
  require_evidence(comparison);

  const Ruling mildest_failure = comparison.gates_times ? Ruling::slower : Ruling::failed;
  for (std::vector<ComparedCase>* cases : {&comparison.cases, &comparison.wholes}) {
    for (ComparedCase& one : *cases) {
      one.fails = options.gates && one.is_gated() && one.ruling <= mildest_failure;
    }
  }
  std::ranges::stable_sort(comparison.cases, {}, [](const ComparedCase& one) {
    return std::tuple(one.is_reference, one.is_accepted, one.ruling, !one.is_in_doubt,
                      -std::abs(std::log(one.ratio.value_or(1))));
  });
  note_cases(comparison, context);
  return comparison;
}

}  // namespace cubscope
