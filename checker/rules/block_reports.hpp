#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "checker/headers/cubscope/report_buffer.hpp"
#include "checker/rules/platform.hpp"
#include "core/finding.hpp"

// The host's side of the checks on block and warp collectives, which run inside the user's kernels:
// the allocations that they are told of, and the words for what they report. A tile in memory that
// the table lacks is not judged.

namespace cubscope {

/// The table against which kernels check their tiles. It keeps the allocations that were named
/// last.
class AllocationTable {
 public:
  /// Looks up the address, unless the table has it already.
  void admit(Platform& platform, std::uintptr_t address);
  /// Drops what has a byte in this range.
  void forget(std::uintptr_t begin, std::size_t bytes);

  [[nodiscard]] const checked::KnownAllocations& contents() const { return table_; }
  /// Goes up with each change.
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  checked::KnownAllocations table_{};
  std::array<std::uint64_t, checked::KnownAllocations::size> last_named_{};
  std::uint64_t namings_ = 0;
  std::uint64_t version_ = 0;
};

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
