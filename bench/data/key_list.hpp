#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "validators/array.hpp"

namespace cubscope {

/// Keys on the host that take the place of generated ones.
struct KeyList {
  KeyType type = KeyType::u32;
  std::vector<std::uint8_t> bytes;
  std::size_t rows = 1;  ///< Equally long, and one after the other.

  [[nodiscard]] std::size_t size() const { return bytes.size() / byte_width(type); }

  /// To be read only.
  [[nodiscard]] Array array() const {
    return {"keys", type, const_cast<std::uint8_t*>(bytes.data()), size()};
  }
};

}  // namespace cubscope
