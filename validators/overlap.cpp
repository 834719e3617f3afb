#include "validators/overlap.hpp"

#include <algorithm>
#include <cstdint>

namespace cubscope {
namespace {

std::uintptr_t begin_of(Array array) { return reinterpret_cast<std::uintptr_t>(array.data); }
std::uintptr_t end_of(Array array) { return begin_of(array) + array.bytes(); }

Findings check_pair(Array first, Array second) {
  const std::uintptr_t begin = std::max(begin_of(first), begin_of(second));
  const std::uintptr_t end = std::min(end_of(first), end_of(second));
  if (begin >= end) {
    return {};
  }
  const bool identical = first.data == second.data && first.bytes() == second.bytes();
  return {make_finding(
      Rule::overlap,
      identical ? concat(second.name, " is ", first.name, " (", end - begin, " bytes).")
                : concat(second.name, " overlaps ", first.name, " by ", end - begin,
                         " bytes, from byte ", begin - begin_of(first), " of ", first.name, '.'),
      "pass separate buffers, or use an overload that works in place.")};
}

}  // namespace

Findings check_disjoint(const std::vector<Array>& arrays) {
  Findings findings;
  for (std::size_t second = 1; second < arrays.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      append(findings, check_pair(arrays[first], arrays[second]));
    }
  }
  return findings;
}

}  // namespace cubscope
