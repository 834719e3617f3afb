#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "../common/architectures.hpp"
#include "../common/scratch.hpp"
#include "descent.cuh"
#include "held_rows.cuh"
#include "large_k.cuh"
#include "plan.hpp"
#include "sort_results.cuh"
#include "tiny_rows.cuh"

// The host's side of a top-k: it plans, takes scratch, launches the plan's route, and sorts the
// results if asked.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// `scratch` has nothing taken yet, and room for any plan.
template <class Batch>
cudaError_t launch_route(Planner planner, const Batch& batch, Scratch scratch,
                         cudaStream_t stream) {
  using Bits = typename Batch::Bits;
  const Plan plan = planner.plan();
  const Device& device = planner.device;
  const auto then_order = [&](cudaError_t status) {
    const bool is_by_one_team = plan.route != Route::held_rows && plan.route != Route::large_k;
    const bool is_done =
        !batch.best_first || batch.k == 1 || (is_by_one_team && batch.warp_can_order());
    return status != cudaSuccess || is_done ? status : sort_results(batch, stream);
  };
  switch (plan.route) {
    case Route::held_rows: {
      int most = 1;
      const cudaError_t status = select_held_rows(batch, plan, device, most, stream);
      planner.max_cluster_blocks = static_cast<std::size_t>(std::max(most, 1));
      const bool fits = plan.spans <= planner.max_cluster_blocks;
      return status != cudaSuccess || fits ? then_order(status)
                                           : launch_route(planner, batch, scratch, stream);
    }
    case Route::tiny_rows:
      return then_order(select_tiny_rows(batch, stream));
    case Route::short_rows:
      return then_order(select_short_rows(batch, plan, stream));
    case Route::long_rows:
      return then_order(select_long_rows(batch, plan, device, stream));
    case Route::few_rows:
      return then_order(select_few_rows(
          batch, plan, device, scratch.take<Bits>(std::size_t{batch.rows} * plan.stored_per_row),
          stream));
    default:
      return then_order(
          select_large_k(batch, plan, take_radix_state<Bits>(scratch, plan, batch.rows), stream));
  }
}

template <class Batch>
bool overlaps(const Batch& batch, const Scratch& scratch) {
  using Bits = typename Batch::Bits;
  const std::size_t results = std::size_t{batch.rows} * batch.k;
  return scratch.overlaps(Extent(batch.keys, batch.n * sizeof(Bits), batch.rows,
                                 batch.row_stride * sizeof(Bits))) ||
         scratch.overlaps(Extent(batch.values, results * sizeof(Bits))) ||
         scratch.overlaps(Extent(batch.indices, results * sizeof(*batch.indices))) ||
         scratch.overlaps(Extent(batch.lengths, batch.rows * sizeof(int)));
}

template <class Batch>
cudaError_t dispatch(Scratch scratch, const Batch& batch, cudaStream_t stream) {
  if (batch.rows == 0 || batch.k == 0) {
    return scratch.then([] { return cudaSuccess; });
  }
  Device device{};
  if (const cudaError_t status = describe_current(device)) {
    return status;
  }
  const Planner planner{batch.rows, batch.n, batch.k, sizeof(*batch.keys), device};
  const Scratch untaken = scratch;
  // So that the size does not depend on the route, and serves all smaller shapes.
  scratch.reserve(planner.reserved_bytes());
  return scratch.then([&] {
    if (overlaps(batch, scratch)) {
      return cudaErrorInvalidValue;
    }
    return launch_route(planner, batch, untaken, stream);
  });
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
