#pragma once

#include "../common/architectures.hpp"
#include "crew.cuh"

// A piece of up to a key a thread, with a block to itself, where only latency counts. A key's place
// is the number of those that come before it.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// The whole block calls this. The output may be the input.
template <class Arrays>
__device__ __forceinline__ void sort_short_piece(const Arrays& arrays, typename Arrays::Rank* ranks,
                                                 const Task& task) {
  const unsigned own = min(threadIdx.x, task.length - 1);
  const auto key = arrays.keys.in_array(task.from)[task.begin + own];
  [[maybe_unused]] typename Arrays::Value value;  // NOLINT(misc-const-correctness)
  if constexpr (Arrays::has_values) {
    value = task.from == From::input ? arrays.value_at(task.begin + own, task.column + own)
                                     : arrays.values.in_array(task.from)[task.begin + own];
  }
  const auto rank = arrays.rank_of(key);
  __syncthreads();
  ranks[threadIdx.x] = rank;
  __syncthreads();
  if (threadIdx.x < task.length) {
    unsigned place = 0;
#pragma unroll 8
    for (unsigned i = 0; i < task.length; ++i) {
      add_if_less(ranks[i], i, rank, own, place);
    }
    arrays.keys.before(task.merge_passes)[task.begin + place] = key;
    if constexpr (Arrays::has_values) {
      arrays.values.before(task.merge_passes)[task.begin + place] = value;
    }
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
