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

}  // namespace cubscope
