#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "profiler/sites/sites.hpp"

namespace cubscope {

/// What the processes of a program recorded, and what they could not.
struct Observation {
  std::vector<ObservedSite> sites;
  std::size_t processes = 0;
  int device = 0;
  double gpu_us = 0;
  std::vector<SiteKernel> other_kernels;  ///< By falling time.
  /// Why the sites, if any, are not the program's whole story. It assumes a GPU and a process.
  std::optional<std::string> obstacle;
  std::vector<std::string> gaps;
};

/// Each round has a folder with the tables of its processes.
Observation read_observation(const std::vector<std::filesystem::path>& rounds);

}  // namespace cubscope
