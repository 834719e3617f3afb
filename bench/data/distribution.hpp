#pragma once

#include <array>
#include <cstdint>

#include "core/text.hpp"

namespace cubscope {

/// docs/cases.md defines each.
enum class Distribution : std::uint8_t {
  uniform,
  normal,
  ascending,
  descending,
  equal,
  small,
  narrow,
  entropy,
  zipf,
  special,
  timestamps,
  tile_depth,
};

template <>
struct EnumNames<Distribution> {
  static constexpr std::array values{"uniform", "normal",  "ascending",  "descending",
                                     "equal",   "small",   "narrow",     "entropy",
                                     "zipf",    "special", "timestamps", "tile_depth"};
};

}  // namespace cubscope
