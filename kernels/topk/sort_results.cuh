#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "batch.cuh"
#include "plan.hpp"

// Puts each row's results in order by a bitonic network. Unlike CUB's segmented sorts it works in
// place, packs many short rows into a block, and spreads a long one over the GPU.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr int min_tile_log2 = 8;
constexpr int max_tile_log2 = 11;
constexpr unsigned max_sort_threads = 1U << (max_tile_log2 - 1);

/// The results as one list of slots, in which each row is padded to 2^`row_log2`. Every comparison
/// puts the better first, so padding never moves and needs no memory.
template <class Batch>
struct Network {
  struct alignas(8) Result {
    typename Batch::Bits key;
    std::uint32_t index;
  };

  template <class Slot>
  struct Pair {
    Slot first;
    Slot second;
  };

  Batch batch;
  int row_log2;

  /// Merging lists into ones of 2^`merged_log2` starts with mirrored pairs, then halves the step.
  template <class Slot>
  __device__ static Pair<Slot> pair(Slot number, int merged_log2, int step_log2) {
    const Slot step = Slot{1} << step_log2;
    const Slot first = (2 * number) - (number & (step - 1));
    return {first, first ^ (step_log2 == merged_log2 - 1 ? (2 * step) - 1 : step)};
  }

  [[nodiscard]] __device__ Result padding() const { return {batch.ranking.worst(), ~0U}; }

  [[nodiscard]] __device__ bool holds(std::size_t slot) const {
    return (slot >> row_log2) < batch.rows && column(slot) < batch.k;
  }

  [[nodiscard]] __device__ Result read(std::size_t slot) const {
    const std::size_t at = ((slot >> row_log2) * batch.k) + column(slot);
    const auto index = static_cast<std::uint32_t>(batch.indices[at]);
    if (batch.values != nullptr) {
      const Result result{batch.values[at], index};
      return index == ~0U ? padding() : result;
    }
    return index == ~0U
               ? padding()
               : Result{batch.keys[((slot >> row_log2) * batch.row_stride) + index], index};
  }

  __device__ void write(std::size_t slot, Result result) const {
    // A short row's fillers come last already, and stay as they are.
    if (result.index != ~0U) {
      batch.write(slot >> row_log2, column(slot), result.key, result.index);
    }
  }

  [[nodiscard]] __device__ bool beats(Result a, Result b) const {
    const auto rank_a = batch.ranking(a.key);
    const auto rank_b = batch.ranking(b.key);
    return rank_a != rank_b ? rank_a > rank_b : a.index < b.index;
  }

 private:
  [[nodiscard]] __device__ std::uint32_t column(std::size_t slot) const {
    return slot & ((std::size_t{1} << row_log2) - 1);
  }
};

/// Every step that stays within a tile, of the merges from `first_log2` to `last_log2`. A thread
/// takes a pair.
template <class Batch>
__global__ void __launch_bounds__(max_sort_threads)
    sort_tiles_kernel(Network<Batch> network, int first_log2, int last_log2) {
  using Result = decltype(network.read(0));
  __shared__ Result tile[2 * max_sort_threads];
  const std::size_t start = std::size_t{blockIdx.x} * 2 * blockDim.x;
  const unsigned own[] = {threadIdx.x, threadIdx.x + blockDim.x};
  wait_for_previous_kernel();
  for (const unsigned i : own) {
    tile[i] = network.holds(start + i) ? network.read(start + i) : network.padding();
  }
  for (int merged_log2 = first_log2; merged_log2 <= last_log2; ++merged_log2) {
    for (int step_log2 = min(merged_log2, max_tile_log2) - 1; step_log2 >= 0; --step_log2) {
      __syncthreads();
      const auto [first, second] = network.pair(threadIdx.x, merged_log2, step_log2);
      const Result a = tile[first];
      const Result b = tile[second];
      if (network.beats(b, a)) {
        tile[first] = b;
        tile[second] = a;
      }
    }
  }
  __syncthreads();
  for (const unsigned i : own) {
    if (network.holds(start + i)) {
      network.write(start + i, tile[i]);
    }
  }
}

/// One step whose pairs lie in different tiles, in global memory. A thread takes a pair, and no two
/// pairs share a slot.
template <class Batch>
__global__ void __launch_bounds__(max_sort_threads)
    sort_across_tiles_kernel(Network<Batch> network, int merged_log2, int step_log2) {
  const std::size_t number = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  const auto [first, second] = network.pair(number, merged_log2, step_log2);
  if (network.holds(second)) {
    const auto a = network.read(first);
    const auto b = network.read(second);
    if (network.beats(b, a)) {
      network.write(first, b);
      network.write(second, a);
    }
  }
}

template <class Batch>
cudaError_t sort_results(const Batch& batch, cudaStream_t stream) {
  const Network<Batch> network{batch, ceil_log2(batch.k)};
  const int tile_log2 = std::clamp(network.row_log2, min_tile_log2, max_tile_log2);
  const unsigned tile = 1U << tile_log2;
  const std::size_t tiles = divide_up(std::size_t{batch.rows} << network.row_log2, tile);
  const Launch within{tiles, tile / 2, stream, 0, Start::programmatic};
  const Launch across{tiles, tile / 2, stream};

  cudaError_t status =
      within(sort_tiles_kernel<Batch>, network, 1, std::min(network.row_log2, tile_log2));
  // A merge longer than a tile takes a launch for each long step, and one for all the short ones.
  for (int merged = tile_log2 + 1; merged <= network.row_log2; ++merged) {
    for (int step = merged - 1; step >= tile_log2 && status == cudaSuccess; --step) {
      status = across(sort_across_tiles_kernel<Batch>, network, merged, step);
    }
    if (status == cudaSuccess) {
      status = within(sort_tiles_kernel<Batch>, network, merged, merged);
    }
  }
  return status;
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
