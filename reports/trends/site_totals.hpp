#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/results.hpp"
#include "reports/trends/ratio.hpp"

// A profile in the form of benchmarks. A round's time is the total of all calls, allocating
// included; `iterations` is the calls, and `cpu_time` the host's time in allocating.

namespace cubscope {

/// In the order of the sites.
std::vector<Entry> site_totals(const Profile& profile);

/// Without a time if no site has one.
Entry all_sites(const Profile& profile);

/// As if the sites of these names had made no calls.
Profile without_sites(Profile profile, const std::function<bool(const std::string&)>& is_left_out);

/// The configurations, the sites, and the sites' sum if that is known.
std::vector<Entry> subjects_of(const Results& results);

/// A sentence on calls whose time is in no total, if there are any.
std::optional<std::string> calls_left_out(const Profile& profile);

/// Indices of sites. One may be absent.
struct SitePair {
  std::optional<std::size_t> base;
  std::optional<std::size_t> latest;
};

/// Every site once: with its namesake; else with the only other one that does the same work; else
/// with the one of its name but for the number that favours the new run most.
std::vector<SitePair> pair_sites(const Profile& base, const Profile& latest);

/// The microseconds by which its allocating may differ in another process. None for a benchmark.
double wander_of_allocating(const Measurement& total);

/// The part of a change in allocating that such wandering may explain.
Excuse excuse_allocating(const Measurement& base, const Measurement& latest);

/// What the sites' own excuses add up to. The allocating of a site that was added has none.
Excuse most_excuse_of_sum(const Profile& base, const Profile& latest);

}  // namespace cubscope
