#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/bit_range.hpp"
#include "tools/profile/captured_call.hpp"
#include "tools/profile/sites.hpp"

// The workload of the harness that stands for a site, and what holds for all of the site's calls.

namespace cubscope {

struct SiteWorkload {
  CapturedCall call;
  const Family* family = nullptr;
  const Variant* variant = nullptr;  ///< What the site calls.
  const Variant* twin = nullptr;     ///< The same kernels, but it overwrites its input.
  bool descending = false;
  BitRange given;
  bool is_exact = true;  ///< Otherwise a note says what stands in for what.
  bool may_change_algorithm = true;
  std::optional<BitRange> tight;
  std::optional<KeyType> narrower;
  std::string caution;  ///< On another algorithm.
};

/// Nothing if the site cannot be measured. Either way it adds to the site's notes.
std::optional<SiteWorkload> workload_for(ObservedSite& observed, int number,
                                         const Registry& registry);

/// The same integers in a type that holds them all.
KeyList narrowed(const KeyList& keys, KeyType type);

}  // namespace cubscope
