#include "reports/model/ranking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cubscope {

Entries all_entries(const Results& results) {
  Entries entries;
  for (const Entry& entry : results.entries) {
    entries.push_back(&entry);
  }
  return entries;
}

Ranking rank(const Entries& workload) {
  Ranking ranking;
  for (const Entry* entry : workload) {
    if (const auto& measured = entry->measurement) {
      (measured->is_floor.value_or(false) ? ranking.floors : ranking.fastest_first)
          .push_back({entry, &*measured});
    } else {
      ranking.unmeasured.push_back(entry);
    }
  }
  std::ranges::stable_sort(ranking.fastest_first, {},
                           [](const Timed& timed) { return timed.measured->real_time; });
  return ranking;
}

std::string count_statuses(const Results& results) {
  std::map<Status, int> counts{{Status::ok, 0}};
  for (const Entry& entry : results.entries) {
    ++counts[entry.status];
  }
  const std::string_view timed = results.context.origin == Origin::cubscope
                                     ? "validated and timed"
                                     : "timed but not validated";
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, status == Status::ok ? timed : name_of(status)));
  }
  const auto known = std::ranges::count_if(
      results.entries, [](const Entry& entry) { return entry.known_bug.has_value(); });
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     known == 0 ? "" : fmt::format("; known bugs of CUB account for {}", known));
}

std::string describe(const SumBits& sums) { return sums.repeat ? "sums repeat" : "sums vary"; }

std::size_t count_throttled(const Results& results) {
  return static_cast<std::size_t>(std::ranges::count_if(results.entries, [](const Entry& entry) {
    return entry.measurement && entry.measurement->was_throttled();
  }));
}

}  // namespace cubscope
