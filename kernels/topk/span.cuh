#pragma once

#include <cstdint>

#include "kernels/topk/batch.cuh"
#include "kernels/topk/plan.hpp"

namespace cubscope::topk {

/// This block's keys, where the whole GPU reads the rows.
template <class Bits>
struct Span {
  static constexpr unsigned width = Vector<Bits>::size;
  static constexpr unsigned keys_per_thread = 2 * width;

  std::uint32_t row;
  std::uint32_t first_key;
  Source<Bits> source;

  template <class Index>
  __device__ Span(const Batch<Bits, Index>& batch, const Plan& plan)
      : row(blockIdx.x / plan.spans),
        first_key((blockIdx.x % plan.spans) << plan.span_log2),
        source{batch.row(row).keys + first_key, min(batch.n - first_key, 1U << plan.span_log2),
               batch.ranking} {}

  /// Calls `visit(position in the row, ranks from there on)`, with each thread's keys after those
  /// of the thread before. The row's last tile is padded.
  template <class Visit>
  __device__ void for_each_tile(Visit visit) const {
    for (std::uint32_t tile = 0; tile < source.size; tile += blockDim.x * keys_per_thread) {
      const std::uint32_t first = tile + (threadIdx.x * keys_per_thread);
      const Vector<Bits> keys[] = {source.load(first / width), source.load((first / width) + 1)};
      RankOf<Bits> ranks[keys_per_thread];
      for (unsigned i = 0; i < keys_per_thread; ++i) {
        ranks[i] = source.ranking(keys[i / width].items[i % width]);
      }
      visit(first_key + first, ranks);
    }
  }
};

}  // namespace cubscope::topk
