#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "probe/attribution.hpp"

// How large a type is, of which a kernel's name gives only the name.

namespace cubscope {

struct TypeLayout {
  std::uint32_t bytes = 0;
  std::uint32_t alignment = 0;

  bool operator==(const TypeLayout&) const = default;
};

/// Of numbers, and of CUDA's vectors such as `float4`.
std::optional<TypeLayout> layout_of_builtin(std::string_view type);

/// From the debug information of the units that the frames are in. `name` has no scope and no
/// template arguments, so each unit must have a type of that name, and all those must agree.
std::optional<TypeLayout> layout_in_debug_info(std::string_view name,
                                               const std::vector<SourceFrame>& frames);

}  // namespace cubscope
