#pragma once

#include <string>
#include <vector>

#include "reports/model/ranking.hpp"

namespace cubscope {

/// Two configurations that differ in one axis alone, or in their variant alone.
struct Counterparts {
  const Entry* base = nullptr;
  const Entry* latest = nullptr;
  std::string name;  ///< The base's, with "32 -> 64" in place of the one value.
};

/// Those of which each has only the other.
std::vector<Counterparts> find_counterparts(const Entries& base, const Entries& latest);

}  // namespace cubscope
