#include "reports/trends/pairing.hpp"

#include <map>
#include <ranges>
#include <utility>

#include "reports/trends/site_totals.hpp"

namespace cubscope {

std::vector<Sides> pair_configurations(const Results& base, const Results& latest, bool gates) {
  std::map<std::string_view, Sides> by_name;
  for (const Entry& entry : base.entries) {
    by_name[entry.name].base = &entry;
  }
  for (const Entry& entry : latest.entries) {
    by_name[entry.name].latest = &entry;
  }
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
  const auto pairs = std::views::values(by_name);
  return {pairs.begin(), pairs.end()};
}

TotalledProfile::TotalledProfile(Profile of_program)
    : profile(std::move(of_program)), totals(site_totals(profile)) {}

std::vector<Sides> pair_totals(const TotalledProfile& base, const TotalledProfile& latest) {
  std::vector<Sides> pairs;
  for (const SitePair& pair : pair_sites(base.profile, latest.profile)) {
    Sides& sides = pairs.emplace_back(Sides{pair.base ? &base.totals[*pair.base] : nullptr,
                                            pair.latest ? &latest.totals[*pair.latest] : nullptr});
    if (sides.base != nullptr && sides.latest != nullptr &&
        sides.base->name != sides.latest->name) {
      sides.counterparts = {sides.base, sides.latest,
                            concat(sides.latest->name, ", against ", sides.base->name)};
    }
  }
  return pairs;
}

}  // namespace cubscope
