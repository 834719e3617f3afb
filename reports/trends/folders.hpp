#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/merge.hpp"

// What the gate knows of the runs in a folder, beyond the one run that they pool into.

namespace cubscope {

/// The last of a folder's runs.
struct LatestRun {
  /// For what an earlier run timed too: its time in this one, or none for a skip.
  std::map<std::string, std::optional<Measurement>> times;
  std::map<std::string, std::size_t> runs;  ///< How many of the folder's timed each.
  std::optional<Profile> profile;

  [[nodiscard]] const Measurement* time_of(const std::string& name) const;
};

LatestRun latest_run_of(const std::vector<NamedResults>& parts);

/// A base whose runs may be of different code.
struct RollingBase {
  std::vector<NamedResults> runs;     ///< Whole and alike, the oldest first. Not empty.
  std::vector<std::string> left_out;  ///< Each other run, and why.

  /// The last run. What it has no time for, though `latest` has, comes from an earlier one.
  [[nodiscard]] Results as_base_of(const Results& latest) const;
};

/// Joins each run's shards. Nothing if the parts are one run, or are known to be of one commit.
/// Throws `UsageError` if a run is there twice.
std::optional<RollingBase> rolling_base_of(const std::vector<NamedResults>& parts);

struct Folders {
  LatestRun of_base;
  LatestRun of_new;
  std::optional<RollingBase> rolling;
};

}  // namespace cubscope
