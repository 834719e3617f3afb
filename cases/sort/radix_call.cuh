#pragma once

#include <cub/device/device_radix_sort.cuh>

namespace cubscope {

/// Calls the one of DeviceRadixSort's four functions that the `TypedSort` asks for.
template <class Sort, class... Arguments>
cudaError_t radix_sort(Arguments&&... arguments) {
  if constexpr (Sort::pairs && Sort::descending) {
    return cub::DeviceRadixSort::SortPairsDescending(arguments...);
  } else if constexpr (Sort::pairs) {
    return cub::DeviceRadixSort::SortPairs(arguments...);
  } else if constexpr (Sort::descending) {
    return cub::DeviceRadixSort::SortKeysDescending(arguments...);
  } else {
    return cub::DeviceRadixSort::SortKeys(arguments...);
  }
}

}  // namespace cubscope
