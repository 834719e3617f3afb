#pragma once

#include "launch.cuh"
#include "select.cuh"

// A warp a row, which it holds in registers.

namespace cubscope::topk {

constexpr unsigned tiny_rows_per_block = 4;

template <class Bits, class Index, unsigned keys_per_lane>
__global__ void __launch_bounds__(tiny_rows_per_block* warp_threads)
    tiny_rows_kernel(Batch<Bits, Index> batch) {
  using Rank = RankOf<Bits>;
  constexpr unsigned width = Vector<Bits>::size;
  __shared__ struct {
    Bins histogram[warp_threads];
    Crossing crossing;
    std::uint32_t positions[warp_threads * keys_per_lane];
  } of_warps[tiny_rows_per_block];
  const unsigned warp = threadIdx.x / warp_threads;
  const unsigned lane = WarpTeam::member();
  const std::uint32_t row = (blockIdx.x * tiny_rows_per_block) + warp;
  if (row >= batch.rows) {
    return;
  }
  auto& shared = of_warps[warp];

  const Source<Bits> input = batch.row(row);
  Vector<Bits> keys[keys_per_lane / width];
  for (unsigned i = 0; i < keys_per_lane / width; ++i) {
    keys[i] = input.load((lane * keys_per_lane / width) + i);
  }
  shared.histogram[lane] = {};
  Rank ranks[keys_per_lane];
  Extremes<Rank> extremes;
  for (unsigned i = 0; i < keys_per_lane; ++i) {
    ranks[i] = batch.ranking(keys[i / width].items[i % width]);
    extremes.add(ranks[i]);
  }
  WarpTeam::sync();

  const unsigned holders = (batch.n + keys_per_lane - 1) / keys_per_lane;
  Window<Rank> window = extremes.template window<WarpTeam>(batch.k, holders);
  window.template settle<WarpTeam>(shared.histogram, shared.crossing, [&](int shift) {
    window.template count<WarpTeam>(ranks, shift, shared.histogram);
  });
  list_taken<WarpTeam>(window, Marks::of(window, ranks), lane * keys_per_lane, shared.positions);
  WarpTeam::sync();
#pragma unroll 1
  for (unsigned slot = lane; slot < batch.k; slot += warp_threads) {
    const std::uint32_t index = shared.positions[slot];
    batch.write(row, slot, input.keys[index], index);
  }
}

template <class Bits, class Index, unsigned keys_per_lane = Vector<Bits>::size>
cudaError_t select_tiny_rows(const Batch<Bits, Index>& batch, cudaStream_t stream) {
  if constexpr (keys_per_lane * warp_threads < longest_tiny_row) {
    if (batch.n > keys_per_lane * warp_threads) {
      return select_tiny_rows<Bits, Index, 2 * keys_per_lane>(batch, stream);
    }
  }
  const Launch launch{divide_up(batch.rows, tiny_rows_per_block),
                      tiny_rows_per_block * warp_threads, stream};
  return launch(tiny_rows_kernel<Bits, Index, keys_per_lane>, batch);
}

}  // namespace cubscope::topk
