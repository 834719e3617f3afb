#include "reports/trends/site_totals.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "reports/model/merge.hpp"

namespace cubscope {
namespace {

Entry total_of_sites(std::string name, std::string family, const std::vector<const Site*>& sites) {
  Entry entry{.name = std::move(name), .family = std::move(family)};
  Measurement total{.timing_mode = "observed"};
  for (const Site* site : sites) {
    total.rounds.resize(std::max(total.rounds.size(), site->rounds.size()));
  }
  for (const Site* site : sites) {
    total.iterations += site->calls;
    total.cpu_time += site->allocating_us.value_or(0);
    for (std::size_t i = 0; i < total.rounds.size() && !site->rounds.empty(); ++i) {
      total.rounds[i].median +=
          (site->rounds[i % site->rounds.size()] * static_cast<double>(site->calls)) +
          site->allocating_us.value_or(0);
    }
  }
  if (total.rounds.empty()) {
    entry.reason = "none of its calls has a time";
  } else {
    summarise_rounds(total);
    entry.status = Status::ok;
    entry.measurement = std::move(total);
  }
  return entry;
}

/// Without the number that tells it from sites that are alike but for their lines.
std::string unnumbered_id(const Site& site) {
  const std::size_t mark = site.id.find_last_not_of("0123456789");
  const bool is_numbered = mark != std::string::npos && mark > 0 && site.id[mark] == '#';
  return is_numbered ? site.id.substr(0, mark - 1) : site.id;
}

std::string work_of(const Site& site) {
  const CountRange items = site.items.value_or(CountRange{});
  return concat(site.api, '\n', site.key_type.value_or(""), '\n', site.value_type.value_or(""),
                '\n', items.least, ' ', items.most);
}

}  // namespace

std::vector<Entry> site_totals(const Profile& profile) {
  std::vector<Entry> entries(profile.sites.size());
  std::ranges::transform(profile.sites, entries.begin(), [](const Site& site) {
    return total_of_sites(site.id, site.api, {&site});
  });
  return entries;
}

Entry all_sites(const Profile& profile) {
  std::vector<const Site*> sites(profile.sites.size());
  std::ranges::transform(profile.sites, sites.begin(), [](const Site& site) { return &site; });
  return total_of_sites("all sites", "profile", sites);
}

std::vector<Entry> subjects_of(const Results& results) {
  std::vector<Entry> entries = results.entries;
  if (results.profile) {
    std::ranges::move(site_totals(*results.profile), std::back_inserter(entries));
    if (!calls_left_out(*results.profile)) {
      entries.push_back(all_sites(*results.profile));
    }
  }
  return entries;
}

std::optional<std::string> calls_left_out(const Profile& profile) {
  // Files have their gaps only as sentences. Those on calls count them; the rest are on symbols.
  for (const std::string& gap : profile.gaps) {
    const std::size_t noun = gap.find(" call");
    if (noun != std::string::npos && noun > 0 &&
        std::isdigit(static_cast<unsigned char>(gap[noun - 1])) != 0) {
      return gap;
    }
  }
  const auto untimed =
      std::ranges::find_if(profile.sites, [](const Site& site) { return site.rounds.empty(); });
  return untimed == profile.sites.end()
             ? std::nullopt
             : std::optional(concat("No call of ", untimed->id, " has a time."));
}

std::vector<SitePair> pair_sites(const Profile& base, const Profile& latest) {
  using Indices = std::vector<std::size_t>;
  using Groups = std::map<std::string, std::pair<Indices, Indices>>;
  Groups by_name;
  for (std::size_t i = 0; i < base.sites.size(); ++i) {
    by_name[unnumbered_id(base.sites[i])].first.push_back(i);
  }
  for (std::size_t i = 0; i < latest.sites.size(); ++i) {
    by_name[unnumbered_id(latest.sites[i])].second.push_back(i);
  }

  std::vector<SitePair> pairs;
  Groups by_work;
  for (auto& [name, group] : by_name) {
    auto& [before, after] = group;
    // One site more or fewer moves the others' numbers, which then identify nothing.
    if (before.size() == after.size()) {
      std::ranges::sort(before, {}, [&](std::size_t i) { return base.sites[i].id; });
      std::ranges::sort(after, {}, [&](std::size_t i) { return latest.sites[i].id; });
      std::ranges::transform(
          before, after, std::back_inserter(pairs),
          [](std::size_t one, std::size_t other) { return SitePair{one, other}; });
      continue;
    }
    for (const std::size_t i : before) {
      by_work[work_of(base.sites[i])].first.push_back(i);
    }
    for (const std::size_t i : after) {
      by_work[work_of(latest.sites[i])].second.push_back(i);
    }
  }
  for (const auto& [work, group] : by_work) {
    const auto& [before, after] = group;
    if (before.size() == 1 && after.size() == 1) {
      pairs.push_back({before.front(), after.front()});
      continue;
    }
    for (const std::size_t i : before) {
      pairs.push_back({.base = i});
    }
    for (const std::size_t i : after) {
      pairs.push_back({.latest = i});
    }
  }
  return pairs;
}

double wander_of_allocating(const Measurement& total) {
  // cudaMalloc was seen to take twice as long in another process. A total has its stalls too.
  constexpr double one_stall = 1000;
  return total.timing_mode == "observed" && total.cpu_time != 0 ? total.cpu_time + one_stall : 0;
}

Excuse excuse_allocating(const Measurement& base, const Measurement& latest) {
  const double wander = wander_of_allocating(base);
  if (wander == 0) {
    return {};
  }
  // More calls are no noise.
  const double more_calls = static_cast<double>(std::max(latest.iterations, base.iterations)) /
                            static_cast<double>(base.iterations);
  const double rise = std::max(latest.cpu_time - (more_calls * base.cpu_time), 0.0);
  // The mean of several processes needs no margin above that.
  constexpr std::size_t enough_rounds = 5;
  const double margin = std::min(base.rounds.size(), latest.rounds.size()) < enough_rounds ? 2 : 1;
  return {.from_doubt = std::min(rise, wander), .from_failure = std::min(rise, margin * wander)};
}

}  // namespace cubscope
