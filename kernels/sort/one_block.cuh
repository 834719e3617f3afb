#pragma once

#include <cstdint>
#include <cub/block/block_radix_sort.cuh>
#include <type_traits>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "arrays.cuh"
#include "plan.hpp"

// A short array, where only latency counts: CUB's block sort has the least.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// Both 16-bit floats have one order.
template <class Bits>
using FloatOf = std::conditional_t<sizeof(Bits) == 2, __half,
                                   std::conditional_t<sizeof(Bits) == 4, float, double>>;

/// All items are in registers before any is written, so the output may be the input. Padding has
/// the highest rank and comes last, where a stable sort leaves it.
template <class Arrays>
__global__ void __launch_bounds__(tile_threads)
    sort_in_one_block_kernel(Arrays arrays, unsigned n) {
  using Bits = typename Arrays::Bits;
  using Key = std::conditional_t<Arrays::has_floats, FloatOf<Bits>, Bits>;
  using Value = typename Arrays::Value;
  constexpr unsigned items_per_thread = one_block_keys(sizeof(Bits)) / tile_threads;
  using Sort = CUB_NS_QUALIFIER::BlockRadixSort<Key, tile_threads, items_per_thread, Value, 6>;
  __shared__ typename Sort::TempStorage storage;
  // It makes the order an ascending one of unsigned integers, or of floats.
  const auto flip = static_cast<Bits>(arrays.ranking.flip ^ arrays.ranking.fold);

  Key keys[items_per_thread];
  [[maybe_unused]] Value values[items_per_thread];  // NOLINT(misc-const-correctness)
#pragma unroll
  for (unsigned i = 0; i < items_per_thread; ++i) {
    const unsigned index = (threadIdx.x * items_per_thread) + i;
    const Bits key = index < n ? arrays.keys.in[index] : arrays.ranking.best();
    keys[i] = from_raw_bits<Key>(key ^ flip);
    if constexpr (Arrays::has_values) {
      values[i] = index < n ? arrays.values.in[index] : Value{};
    }
  }
  if constexpr (Arrays::has_values) {
    Sort(storage).SortBlockedToStriped(keys, values);
  } else {
    Sort(storage).SortBlockedToStriped(keys);
  }
#pragma unroll
  for (unsigned i = 0; i < items_per_thread; ++i) {
    if (const unsigned index = threadIdx.x + (i * tile_threads); index < n) {
      arrays.keys.out[index] = static_cast<Bits>(raw_bits(keys[i]) ^ flip);
      if constexpr (Arrays::has_values) {
        arrays.values.out[index] = values[i];
      }
    }
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
