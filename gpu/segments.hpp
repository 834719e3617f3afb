#pragma once

#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"

namespace cubscope {

/// Segments of any lengths, with gaps if need be. Their items are numbered from 0, segment after
/// segment, so that a loop shares them out evenly. The default is one segment of a whole array.
struct Segments {
  const std::uint64_t* begins = nullptr;        ///< Each segment's first index in the array.
  const std::uint64_t* items_before = nullptr;  ///< Has an entry for the end too.
  std::size_t count = 0;
  std::size_t items = 0;

  struct Place {
    std::size_t segment;
    std::size_t index;   ///< In the array.
    std::size_t offset;  ///< In the segment.
  };

  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool listed() const { return begins != nullptr; }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::size_t items_in(std::size_t array_size) const {
    return listed() ? items : array_size;
  }

  /// Of a listed segment.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::size_t length(std::size_t segment) const {
    return items_before[segment + 1] - items_before[segment];
  }

  /// Where no segments are listed, an `even_length` other than 0 cuts the array into such.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Place locate(std::size_t item,
                                                  std::size_t even_length = 0) const {
    if (!listed()) {
      return even_length == 0 ? Place{0, item, item}
                              : Place{item / even_length, item, item % even_length};
    }
    std::size_t low = 0;
    for (std::size_t high = count; high - low > 1;) {
      const std::size_t middle = (low + high) / 2;
      (items_before[middle] <= item ? low : high) = middle;
    }
    const std::size_t offset = item - items_before[low];
    return {low, begins[low] + offset, offset};
  }
};

}  // namespace cubscope
