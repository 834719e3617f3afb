#pragma once

#include <map>
#include <string>
#include <vector>

#include "profiler/sites/sites.hpp"

// Which records are of one call in the source, and which calls make one site.

namespace cubscope {

/// The records of one call in the source. One of Thrust's may make several of CUB's, and allocate.
struct Bundle {
  Records main;  ///< Those of the algorithm that takes the most time, whose calls are the call's.
  Records all;
};

std::map<std::string, Bundle> bundle_by_site(const std::vector<AttributedRecord>& records);

std::string api_of(const Bundle& bundle);
bool has_unknown_kernel(const Bundle& bundle);
bool is_of_operator(const AttributedRecord& one);
Nanoseconds time_of(const StackRecord& record);

}  // namespace cubscope
