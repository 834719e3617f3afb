#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "reports/model/results.hpp"

namespace cubscope {

using Entries = std::vector<const Entry*>;

Entries all_entries(const Results& results);

/// Keeps the order in which keys first appear.
template <class Item>
std::vector<std::pair<std::string, std::vector<Item>>> group_by(const std::vector<Item>& items,
                                                                auto key_of) {
  std::vector<std::pair<std::string, std::vector<Item>>> groups;
  std::map<std::string, std::size_t> positions;
  for (const Item& item : items) {
    const auto [found, is_new] = positions.emplace(std::invoke(key_of, item), groups.size());
    if (is_new) {
      groups.emplace_back(found->first, std::vector<Item>{});
    }
    groups[found->second].second.push_back(item);
  }
  return groups;
}

/// An entry that has a time.
struct Timed {
  const Entry* entry = nullptr;
  const Measurement* measured = nullptr;
};

/// The variants of one workload.
struct Ranking {
  std::vector<Timed> fastest_first;
  std::vector<Timed> floors;
  Entries unmeasured;
};

Ranking rank(const Entries& workload);

/// "110 validated and timed, 9 skipped"
std::string count_statuses(const Results& results);

std::string describe(const SumBits& sums);

std::size_t count_throttled(const Results& results);

}  // namespace cubscope
