#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gpu/array.hpp"

namespace cubscope {

/// Keys on the host that take the place of generated ones.
struct KeyList {
  KeyList(KeyType key_type, std::size_t count)
      : type(key_type), bytes(count * byte_width(key_type)) {}

  [[nodiscard]] std::size_t size() const { return bytes.size() / byte_width(type); }

  /// As with any view, the caller must not write to a constant list.
  [[nodiscard]] Array array() const {
    return {"keys", type, const_cast<std::uint8_t*>(bytes.data()), size()};
  }

  KeyType type;
  std::vector<std::uint8_t> bytes;
  std::size_t rows = 1;                        ///< Equally long, and one after the other.
  std::vector<std::uint64_t> segment_lengths;  ///< Of a captured call that had segments.
};

}  // namespace cubscope
