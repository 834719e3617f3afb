#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/trends/counterparts.hpp"

// Which entry of the base is held to which of the new run.

namespace cubscope {

/// A configuration's entries, or a site's. One may be null.
struct Sides {
  const Entry* base = nullptr;
  const Entry* latest = nullptr;
  std::optional<Counterparts> counterparts;  ///< If it has no namesake, but one like it.
  bool is_accepted = false;

  [[nodiscard]] const Entry& entry() const { return *(latest == nullptr ? base : latest); }
  /// As a comparison shows it.
  [[nodiscard]] const std::string& name() const {
    return counterparts && base != nullptr ? counterparts->name : entry().name;
  }
};

inline const Measurement* measurement_of(const Entry* entry) {
  return entry != nullptr && entry->measurement ? &*entry->measurement : nullptr;
}

/// By name. Side by side, counterparts are one pair; a gate misses the one and finds the other
/// added.
std::vector<Sides> pair_configurations(const Results& base, const Results& latest, bool gates);

/// A profile, and its sites as entries.
struct TotalledProfile {
  explicit TotalledProfile(Profile of_program);

  Profile profile;
  std::vector<Entry> totals;
};

std::vector<Sides> pair_totals(const TotalledProfile& base, const TotalledProfile& latest);

}  // namespace cubscope
