#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "gpu/array.hpp"
#include "kernels/topk/plan.hpp"

namespace cubscope {

/// A call of `DeviceTopK` with its types as values, so that the tests need no nvcc.
struct TopKCall {
  KeyType type = KeyType::f32;
  std::size_t rows = 1;
  std::size_t n = 0;
  std::size_t k = 0;
  std::size_t row_stride = n;
  bool largest = true;
  bool sorted = false;
  const int* lengths = nullptr;

  /// Indices are u32, or i64 with 32-bit keys.
  cudaError_t operator()(void* scratch, std::size_t& bytes, const void* keys, void* values,
                         Array indices, cudaStream_t stream) const;
};

kernels::Device current_device();

}  // namespace cubscope
