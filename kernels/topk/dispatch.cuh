#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "../common/architectures.hpp"
#include "../common/scratch.hpp"
#include "descent.cuh"
#include "large_k.cuh"
#include "plan.hpp"
#include "sort_results.cuh"
#include "tiny_rows.cuh"

// The host's side of a top-k: it plans, takes scratch, launches the plan's route, and sorts the
// results if asked.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// Only `few_rows` uses `levels`, and only `large_k` uses `state`.
template <class Bits, class Index>
cudaError_t launch_route(const Plan& plan, const Batch<Bits, Index>& batch, const Device& device,
                         Bits* levels, const RadixState<Bits>& state, cudaStream_t stream) {
  switch (plan.route) {
    case Route::tiny_rows:
      return select_tiny_rows(batch, stream);
    case Route::short_rows:
      return select_short_rows(batch, plan, stream);
    case Route::long_rows:
      return select_long_rows(batch, plan, device, stream);
    case Route::few_rows:
      return select_few_rows(batch, plan, device, levels, stream);
    default:
      return select_large_k(batch, plan, state, stream);
  }
}

template <class Bits, class Index>
bool overlaps(const Batch<Bits, Index>& batch, const Scratch& scratch) {
  const std::size_t results = std::size_t{batch.rows} * batch.k;
  return scratch.overlaps(Extent(batch.keys, batch.n * sizeof(Bits), batch.rows,
                                 batch.row_stride * sizeof(Bits))) ||
         scratch.overlaps(Extent(batch.values, results * sizeof(Bits))) ||
         scratch.overlaps(Extent(batch.indices, results * sizeof(Index))) ||
         scratch.overlaps(Extent(batch.lengths, batch.rows * sizeof(int)));
}

template <class Bits, class Index>
cudaError_t dispatch(Scratch scratch, const Batch<Bits, Index>& batch, bool sorted,
                     cudaStream_t stream) {
  if (batch.rows == 0 || batch.k == 0) {
    return scratch.then([] { return cudaSuccess; });
  }
  Device device{};
  if (const cudaError_t status = describe_current(device)) {
    return status;
  }
  const Planner planner{batch.rows, batch.n, batch.k, sizeof(Bits), device};
  const Plan plan = planner.plan();
  Bits* const levels = scratch.take<Bits>(std::size_t{batch.rows} * plan.stored_per_row);
  const RadixState<Bits> state = plan.route == Route::large_k
                                     ? take_radix_state<Bits>(scratch, plan, batch.rows)
                                     : RadixState<Bits>{};
  // So that the size does not depend on the route, and serves all smaller shapes.
  scratch.reserve(planner.reserved_bytes());
  return scratch.then([&] {
    if (overlaps(batch, scratch)) {
      return cudaErrorInvalidValue;
    }
    const cudaError_t status = launch_route(plan, batch, device, levels, state, stream);
    return status == cudaSuccess && sorted && batch.k > 1 ? sort_results(batch, stream) : status;
  });
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
