#pragma once

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "descent.cuh"

// A warp a row, with no barrier between warps.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr unsigned short_rows_per_block = 4;

template <class Bits, class Index>
__global__ void __launch_bounds__(short_rows_per_block* warp_threads, 8)
    short_rows_kernel(const __grid_constant__ Batch<Bits, Index> batch,
                      const __grid_constant__ Plan plan) {
  const unsigned warp = threadIdx.x / warp_threads;
  const std::uint32_t row = (blockIdx.x * short_rows_per_block) + warp;
  if (row < batch.rows) {
    descend<WarpTeam, Bits>(batch, plan, row, nullptr, warp);
  }
}

template <class Bits, class Index>
cudaError_t select_short_rows(const Batch<Bits, Index>& batch, const Plan& plan,
                              cudaStream_t stream) {
  const Launch launch{divide_up(batch.rows, short_rows_per_block),
                      short_rows_per_block * warp_threads, stream,
                      std::size_t{short_rows_per_block} * plan.team_bytes};
  return launch(short_rows_kernel<Bits, Index>, batch, plan);
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
