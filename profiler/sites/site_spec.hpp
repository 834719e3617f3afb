#pragma once

#include "core/call_spec.hpp"
#include "profiler/sites/sites.hpp"

namespace cubscope {

/// What the records of a site show to hold for all of its calls.
CallSpec spec_of(const ObservedSite& observed);

}  // namespace cubscope
