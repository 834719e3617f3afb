#pragma once

#include <optional>
#include <string>

#include "checker/headers/cubscope/report_buffer.hpp"
#include "core/finding.hpp"

namespace cubscope {

/// A place where the user's kernel has a collective.
struct CollectiveSite {
  std::string api;
  std::string file;
  int line = 0;
};

/// Nothing for a report from CUB's or Thrust's own kernels, where it repeats one of the user's or
/// is deliberate.
std::optional<CollectiveSite> site_of(const checked::BlockReport& report);

/// Puts the report of a fault into words.
Finding explain(const checked::BlockReport& report, const CollectiveSite& site);

}  // namespace cubscope
