#pragma once

#include <cstdint>
#include <vector>

#include "profiler/sites/sites.hpp"

namespace cubscope {

struct WeighedCopy {
  const SavedCopy* copy;
  std::uint64_t size;  ///< Of the first that is about as large.
  Nanoseconds time = 0;
};

/// One of each shape, the costliest first. The calls of each size count for the copy that is
/// nearest to them, within a power of two. The site has a copy.
std::vector<WeighedCopy> weigh_copies(const ObservedSite& observed);

}  // namespace cubscope
