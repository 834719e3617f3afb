#include "reports/trends/site_totals.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

#include "reports/model/merge.hpp"

// Lets profiles be compared as benchmarks are: totals for their sites, the pairing of those, and
// the allowance for time spent allocating.

namespace cubscope {
namespace {

Entry total_of_sites(std::string name, std::string family, const std::vector<const Site*>& sites) {
  Entry entry{.name = std::move(name), .family = std::move(family)};
  Measurement total{.timing_mode = "observed"};
  std::vector<double> times;
  for (const Site* site : sites) {
    total.iterations += site->calls;
    times.resize(std::max(times.size(), site->totals.size()));
    // The file has its mean over all rounds, also those without a call.
    const auto rounds = static_cast<double>(site->totals.size());
    const auto idle = static_cast<double>(std::ranges::count(site->totals, 0));
    const double allocating =
        site->allocating_us.value_or(0) * rounds / std::max(rounds - idle, 1.0);
    total.cpu_time += sites.size() == 1 ? allocating : site->allocating_us.value_or(0);
    for (std::size_t i = 0; i < site->totals.size(); ++i) {
      times[i] += site->totals[i] != 0 ? site->totals[i] + allocating : 0;
    }
  }
  for (const double time : times) {
    if (time != 0) {
      total.rounds.push_back({time});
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

double time_of(const Site& site) {
  const Entry total = total_of_sites("", "", {&site});
  return total.measurement ? total.measurement->real_time : 0;
}

using Indices = std::vector<std::size_t>;

struct Unpaired {
  Indices base;
  Indices latest;
};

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

Profile without_sites(Profile profile, const std::function<bool(const std::string&)>& is_left_out) {
  std::vector<Site> kept;
  for (Site& site : profile.sites) {
    if (is_left_out(site.id)) {
      profile.gpu_us -= site.gpu_us;
    } else {
      kept.push_back(std::move(site));
    }
  }
  profile.sites = std::move(kept);
  return profile;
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
    if (gap == gap_of_running_process ||
        (noun != std::string::npos && noun > 0 &&
         std::isdigit(static_cast<unsigned char>(gap[noun - 1])) != 0)) {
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
  Unpaired left{Indices(base.sites.size()), Indices(latest.sites.size())};
  std::iota(left.base.begin(), left.base.end(), 0);
  std::iota(left.latest.begin(), left.latest.end(), 0);
  std::vector<SitePair> pairs;
  // Groups what is left by `key_of`. `choose` orders a group, and says how many of it are pairs.
  const auto pair_by = [&](const auto& key_of, const auto& choose) {
    std::map<std::string, Unpaired> groups;
    for (const std::size_t i : std::exchange(left.base, {})) {
      groups[key_of(base.sites[i])].base.push_back(i);
    }
    for (const std::size_t i : std::exchange(left.latest, {})) {
      groups[key_of(latest.sites[i])].latest.push_back(i);
    }
    for (auto& [key, group] : groups) {
      const std::size_t count = choose(group);
      for (std::size_t i = 0; i < count; ++i) {
        pairs.push_back({group.base[i], group.latest[i]});
      }
      std::ranges::copy(group.base | std::views::drop(count), std::back_inserter(left.base));
      std::ranges::copy(group.latest | std::views::drop(count), std::back_inserter(left.latest));
    }
  };

  // One site more or fewer moves the others' numbers, which then identify nothing.
  pair_by(unnumbered_id, [&](Unpaired& group) {
    std::ranges::sort(group.base, {}, [&](std::size_t i) { return base.sites[i].id; });
    std::ranges::sort(group.latest, {}, [&](std::size_t i) { return latest.sites[i].id; });
    return group.base.size() == group.latest.size() ? group.base.size() : 0;
  });
  pair_by(work_of, [](const Unpaired& group) -> std::size_t {
    return group.base.size() == 1 && group.latest.size() == 1 ? 1 : 0;
  });
  // Which namesake is which is unknown. If the kindest match is slower, so is the true one.
  pair_by(unnumbered_id, [&](Unpaired& group) {
    const double sign = group.base.size() < group.latest.size() ? 1 : -1;
    std::ranges::sort(group.base, {}, [&](std::size_t i) { return sign * time_of(base.sites[i]); });
    std::ranges::sort(group.latest, {},
                      [&](std::size_t i) { return sign * time_of(latest.sites[i]); });
    return std::min(group.base.size(), group.latest.size());
  });
  for (const std::size_t i : left.base) {
    pairs.push_back({.base = i});
  }
  for (const std::size_t i : left.latest) {
    pairs.push_back({.latest = i});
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
  // The mean of several processes needs no margin.
  constexpr std::size_t rounds_for_mean = 5;
  const bool is_few = std::min(base.rounds.size(), latest.rounds.size()) < rounds_for_mean;
  // More or fewer calls are no noise.
  const double calls =
      static_cast<double>(latest.iterations) / static_cast<double>(base.iterations);
  const double rise = std::max(latest.cpu_time - (std::max(calls, 1.0) * base.cpu_time), 0.0);
  const double fall = std::max((std::min(calls, 1.0) * base.cpu_time) - latest.cpu_time, 0.0);
  // A fall may be noise as well, and must not pay for slower kernels.
  const double unearned = std::min(fall, wander_of_allocating(latest));
  return {.from_doubt = std::min(rise, wander) - (is_few ? unearned : 0),
          .from_failure = std::min(rise, (is_few ? 2 : 1) * wander),
          .from_gain = unearned};
}

Excuse most_excuse_of_sum(const Profile& base, const Profile& latest) {
  Excuse sum;
  const auto add = [&](const std::vector<const Site*>& before,
                       const std::vector<const Site*>& after) {
    const Entry old_total = total_of_sites("", "", before);
    const Entry new_total = total_of_sites("", "", after);
    if (old_total.measurement && new_total.measurement) {
      const Excuse one = excuse_allocating(*old_total.measurement, *new_total.measurement);
      sum.from_doubt += std::max(one.from_doubt, 0.0);
      sum.from_failure += one.from_failure;
    }
  };
  // Those that went may be those that came, under new names.
  std::vector<const Site*> went;
  std::vector<const Site*> came;
  for (const auto& [before, after] : pair_sites(base, latest)) {
    if (before && after) {
      add({&base.sites[*before]}, {&latest.sites[*after]});
    } else if (before) {
      went.push_back(&base.sites[*before]);
    } else if (after) {
      came.push_back(&latest.sites[*after]);
    }
  }
  add(went, came);
  return sum;
}

}  // namespace cubscope
