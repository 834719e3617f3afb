#pragma once

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "descent.cuh"

// A block a row.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

template <class Bits, class Index>
__global__ void __launch_bounds__(max_team_threads, 1)
    long_rows_kernel(const __grid_constant__ Batch<Bits, Index> batch,
                     const __grid_constant__ Plan plan) {
  descend<BlockTeam, Bits>(batch, plan, blockIdx.x, nullptr, 0);
}

template <class Bits, class Index>
cudaError_t select_long_rows(const Batch<Bits, Index>& batch, const Plan& plan,
                             const Device& device, cudaStream_t stream) {
  const auto kernel = long_rows_kernel<Bits, Index>;
  if (const cudaError_t status = allow_shared_memory(kernel, device.dynamic_shared_bytes())) {
    return status;
  }
  return Launch{batch.rows, plan.threads, stream, plan.team_bytes}(kernel, batch, plan);
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
