#pragma once

#include <array>
#include <cstdint>

#include "checker/headers/cubscope/report_buffer.hpp"
#include "checker/rules/platform.hpp"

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

}  // namespace cubscope
