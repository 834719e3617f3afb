#include "checker/rules/known_allocations.hpp"

#include <algorithm>

namespace cubscope {

void AllocationTable::admit(Platform& platform, std::uintptr_t address) {
  for (std::size_t i = 0; i < last_named_.size(); ++i) {
    if (table_.ranges[i].begin <= address && address < table_.ranges[i].end) {
      last_named_.at(i) = ++namings_;
      return;
    }
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is looked up, never read.
  const Allocation allocation = platform.locate(reinterpret_cast<const void*>(address));
  // More may be mapped behind a reservation at any time, so its end proves nothing.
  if (allocation.kind == Allocation::Kind::usable && !allocation.may_continue) {
    forget(allocation.begin, allocation.bytes);
    auto* const oldest = std::ranges::min_element(last_named_);
    *oldest = ++namings_;
    table_.ranges[oldest - last_named_.begin()] = {allocation.begin, allocation.end()};
    ++version_;
  }
}

void AllocationTable::forget(std::uintptr_t begin, std::size_t bytes) {
  for (std::size_t i = 0; i < last_named_.size(); ++i) {
    if (table_.ranges[i].begin < begin + bytes && begin < table_.ranges[i].end) {
      table_.ranges[i] = {};
      last_named_.at(i) = 0;
      ++version_;
    }
  }
}

}  // namespace cubscope
