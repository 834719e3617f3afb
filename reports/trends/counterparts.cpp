#include "reports/trends/counterparts.hpp"

#include <map>
#include <utility>

// Pairs configurations that only one of two runs has, where a single axis sets them apart.

namespace cubscope {
namespace {

/// The variant and then the axes' values.
std::vector<std::string> choices_of(const Entry& entry) {
  std::vector<std::string> choices{entry.variant};
  for (const Parameter& parameter : entry.params) {
    choices.push_back(parameter.value);
  }
  return choices;
}

std::string name_with(const Entry& entry, std::size_t place, const std::string& choice) {
  std::vector<Parameter> params = entry.params;
  if (place != 0) {
    params[place - 1].value = choice;
  }
  return concat(entry.family, '/', place == 0 ? choice : entry.variant, '/', workload_name(params));
}

}  // namespace

std::vector<Counterparts> find_counterparts(const Entries& base, const Entries& latest) {
  // By the place of one choice, and the name without it.
  using Key = std::pair<std::size_t, std::string>;
  std::map<Key, std::pair<Entries, Entries>> alike;
  for (const auto& [entries, is_base] : {std::pair(&base, true), std::pair(&latest, false)}) {
    for (const Entry* entry : *entries) {
      for (std::size_t place = 0; place <= entry->params.size(); ++place) {
        auto& [of_base, of_latest] = alike[{place, name_with(*entry, place, "")}];
        (is_base ? of_base : of_latest).push_back(entry);
      }
    }
  }

  std::vector<Counterparts> found;
  std::map<const Entry*, std::size_t> candidates;
  for (const auto& [key, sides] : alike) {
    const auto& [of_base, of_latest] = sides;
    for (const Entry* entry : of_base) {
      candidates[entry] += of_latest.size();
    }
    for (const Entry* entry : of_latest) {
      candidates[entry] += of_base.size();
    }
    if (of_base.size() == 1 && of_latest.size() == 1 &&
        of_base[0]->params.size() == of_latest[0]->params.size()) {
      const std::string both =
          concat(choices_of(*of_base[0])[key.first], " -> ", choices_of(*of_latest[0])[key.first]);
      found.push_back({of_base[0], of_latest[0], name_with(*of_base[0], key.first, both)});
    }
  }
  std::erase_if(found, [&](const Counterparts& pair) {
    return candidates[pair.base] != 1 || candidates[pair.latest] != 1;
  });
  return found;
}

}  // namespace cubscope
