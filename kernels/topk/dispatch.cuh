#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>

#include "few_rows.cuh"
#include "large_k.cuh"
#include "long_rows.cuh"
#include "planner.hpp"
#include "short_rows.cuh"
#include "sort_results.cuh"
#include "tiny_rows.cuh"

namespace cubscope::topk {

inline cudaError_t describe_current(Device& device) {
  int ordinal = 0;
  int multiprocessors = 0;
  int shared_bytes = 0;
  cudaError_t status = cudaGetDevice(&ordinal);
  if (status == cudaSuccess) {
    status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, ordinal);
  }
  if (status == cudaSuccess) {
    status =
        cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal);
  }
  device = {static_cast<unsigned>(multiprocessors), static_cast<std::size_t>(shared_bytes)};
  return status;
}

/// `scratch` is aligned to a vector.
template <class Bits, class Index>
cudaError_t follow(const Plan& plan, const Batch<Bits, Index>& batch, const Device& device,
                   void* scratch, cudaStream_t stream) {
  switch (plan.route) {
    case Route::tiny_rows:
      return select_tiny_rows(batch, stream);
    case Route::short_rows:
      return select_short_rows(batch, plan, stream);
    case Route::long_rows:
      return select_long_rows(batch, plan, device, stream);
    case Route::few_rows:
      return select_few_rows(batch, plan, device, scratch, stream);
    default:
      return select_large_k(batch, plan, scratch, stream);
  }
}

template <class Bits, class Index>
cudaError_t dispatch(void* scratch, std::size_t& scratch_bytes, const Batch<Bits, Index>& batch,
                     bool sorted, cudaStream_t stream) {
  // This also keeps the size above zero, for which cudaMalloc would give a null pointer.
  constexpr std::size_t alignment = 128;
  const bool empty = batch.rows == 0 || batch.k == 0;
  Device device{};
  if (const cudaError_t status = describe_current(device)) {
    return status;
  }
  const Plan plan =
      empty ? Plan{} : Planner{batch.rows, batch.n, batch.k, sizeof(Bits), device}.plan();
  std::size_t needed = plan.scratch_bytes + alignment;
  if (scratch == nullptr) {
    scratch_bytes = needed;
    return cudaSuccess;
  }
  if (scratch_bytes < needed) {
    return cudaErrorInvalidValue;
  }
  if (empty) {
    return cudaSuccess;
  }
  std::align(alignment, plan.scratch_bytes, scratch, needed);
  const cudaError_t status = follow(plan, batch, device, scratch, stream);
  return status == cudaSuccess && sorted && batch.k > 1 ? sort_results(batch, stream) : status;
}

}  // namespace cubscope::topk
