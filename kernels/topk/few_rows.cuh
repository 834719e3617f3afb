#pragma once

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "descent.cuh"
#include "span.cuh"

// The whole GPU reads the rows and stores levels of maxima. A block a row then descends them.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// A block takes one span of a row, from the input up through every level.
template <class Bits, class Index>
__global__ void __launch_bounds__(span_threads)
    store_levels_kernel(const __grid_constant__ Batch<Bits, Index> batch,
                        const __grid_constant__ Plan plan, Bits* scratch) {
  constexpr int width_log2 = floor_log2(Vector<Bits>::size);
  let_next_kernel_start();
  const Span<Bits> span(batch, plan);
  Bits* levels = scratch + (std::size_t{span.row} * plan.stored_per_row);

  Source<Bits> below = span.source;
  int below_log2 = 0;
#pragma unroll 1
  for (int index = plan.stored_stages - 1;; --index) {
    const Stage& stage = plan.stages[index];
    const std::uint32_t first = span.first_key >> stage.run_log2;
    const std::uint32_t runs = min(1U << (plan.span_log2 - stage.run_log2), stage.stored - first);
    Bits* level = levels + stage.offset + first;
    const int lanes_log2 = stage.run_log2 - below_log2 - width_log2;
    // Evicting the keys first keeps the maxima in L2: writing them to DRAM would slow the reads.
    RunMaxima<BlockTeam, Bits, Bits, Caching::evict_first>{below, lanes_log2, runs, level}
        .of_first();
    if (index == 0) {
      return;
    }
    __syncthreads();
    below = {level, runs, {}};
    below_log2 = stage.run_log2;
  }
}

template <class Bits, class Index>
__global__ void __launch_bounds__(max_team_threads, 1)
    descend_levels_kernel(const __grid_constant__ Batch<Bits, Index> batch,
                          const __grid_constant__ Plan plan, const Bits* scratch) {
  // This lets the compiler drop the code that streams a whole row.
  __builtin_assume(scratch != nullptr);
  wait_for_previous_kernel();
  const Bits* levels = scratch + (std::size_t{blockIdx.x} * plan.stored_per_row);
  descend<BlockTeam>(batch, plan, blockIdx.x, levels, 0);
}

template <class Bits, class Index>
cudaError_t select_few_rows(const Batch<Bits, Index>& batch, const Plan& plan, const Device& device,
                            Bits* levels, cudaStream_t stream) {
  const auto descent = descend_levels_kernel<Bits, Index>;
  if (const cudaError_t status = allow_shared_memory(descent, device.dynamic_shared_bytes())) {
    return status;
  }
  const Launch by_span{std::size_t{batch.rows} * plan.spans, span_threads, stream};
  if (const cudaError_t status = by_span(store_levels_kernel<Bits, Index>, batch, plan, levels)) {
    return status;
  }
  const Launch by_row{batch.rows, plan.threads, stream, plan.team_bytes, Start::early};
  return by_row(descent, batch, plan, levels);
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
