#include "reports/model/results.hpp"

#include "reports/model/merge.hpp"

namespace cubscope {

std::vector<Entry> Results::site_entries() const {
  std::vector<Entry> of_sites;
  for (const Site& site : profile ? profile->sites : std::vector<Site>()) {
    Entry& entry = of_sites.emplace_back(Entry{.name = site.id, .family = site.api});
    if (site.rounds.empty()) {
      entry.reason = "none of its calls has a time";
      continue;
    }
    entry.status = Status::ok;
    Measurement& observed =
        entry.measurement.emplace(Measurement{.iterations = site.calls, .timing_mode = "observed"});
    for (const double time : site.rounds) {
      observed.rounds.push_back({time});
    }
    summarise_rounds(observed);
  }
  return of_sites;
}

bool Results::has_result() const {
  const auto was_run = [](const Entry& entry) {
    return entry.status != Status::skipped || entry.reason == validated_only;
  };
  const auto was_tried = [](const Diagnosis& entry) {
    return entry.outcome != Reproduction::skipped;
  };
  return std::ranges::any_of(entries, was_run) || !findings.empty() ||
         (check && check->evidence() != 0) || (profile && !profile->sites.empty()) ||
         (diagnoses && std::ranges::any_of(*diagnoses, was_tried)) ||
         (tunings && std::ranges::any_of(*tunings, &Tuning::has_verdict));
}

}  // namespace cubscope
