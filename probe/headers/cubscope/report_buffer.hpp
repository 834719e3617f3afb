#pragma once

#include <cstdint>

// How kernels report the use of a block primitive, or its misuse. The report buffer is host memory
// that the device can write, so a report outlives a fault of the kernel that made it.

namespace cubscope::checked {

enum class BlockPrimitive : std::uint8_t { radix_sort, reduce, scan };
enum class BlockFault : std::uint8_t { none, shape, local_storage, short_storage };

struct BlockReport {
  static constexpr unsigned file_bytes = 512;

  unsigned long long key;  ///< 0 while the slot is free.
  unsigned ready;
  unsigned count;
  BlockPrimitive primitive;
  BlockFault fault;
  int line;
  unsigned declared[3];  ///< The shape; for short storage, [0] is the bytes needed.
  unsigned launched[3];
  char file[file_bytes];
};

struct ReportBuffer {
  /// Faults have slots of their own, so that right uses cannot crowd them out.
  static constexpr unsigned slots_of_a_kind = 256;
  static constexpr unsigned slots = 2 * slots_of_a_kind;

  unsigned has_news;
  BlockReport reports[slots];
};

}  // namespace cubscope::checked
