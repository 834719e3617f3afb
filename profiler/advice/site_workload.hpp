#pragma once

#include <optional>
#include <string>

#include "core/call_spec.hpp"
#include "profiler/advice/captured_call.hpp"
#include "profiler/sites/sites.hpp"

// The workload of the harness that stands in for a site.

namespace cubscope {

struct SiteWorkload {
  CallSpec spec;
  CapturedCall call;
  const Family* family = nullptr;
  const Variant* variant = nullptr;  ///< What the site calls.
  bool is_exact = true;              ///< Otherwise a note says what stands in for what.
};

/// Nothing if the site cannot be measured. Either way it adds to the site's notes.
std::optional<SiteWorkload> workload_for(ObservedSite& observed, int number,
                                         const Registry& registry);

/// Adds a note on why the site has no advice, or none but on its scratch.
void note_no_advice(Site& site, const std::string& reason);

/// The same integers in a type that holds them all.
KeyList narrowed(const KeyList& keys, KeyType type);

}  // namespace cubscope
