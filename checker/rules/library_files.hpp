#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace cubscope {

/// Whether a call at this site is one of CUB's, Thrust's or the checked headers' own. Not all that
/// is under cub/ or thrust/ is: their examples and tests are users' programs.
inline bool is_library_file(std::string_view path) {
  constexpr auto folders = std::to_array<std::string_view>(
      {"cub/agent/", "cub/block/", "cub/detail/", "cub/device/", "cub/warp/", "thrust/detail/",
       "thrust/system/", "thrust/mr/", "thrust/iterator/"});
  const std::size_t name = path.rfind('/') + 1;
  const bool is_thrusts_header = path.ends_with(".h") && path.substr(0, name).ends_with("/thrust/");
  const bool is_header = path.ends_with(".h") || path.ends_with(".cuh") || path.ends_with(".inl");
  return is_thrusts_header || (is_header && std::ranges::any_of(folders, [&](auto folder) {
                                 return path.find(folder) != std::string_view::npos;
                               }));
}

}  // namespace cubscope
