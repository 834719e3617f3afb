#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "gpu/array.hpp"
#include "tests/kernels/builds.hpp"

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
  /// Only for f32 and bf16, with indices of 32 bits.
  bool as_torch = false;

  /// Indices are u32, or i64 with 32-bit keys.
  cudaError_t operator()(void* scratch, std::size_t& bytes, const void* keys, void* values,
                         Array indices, cudaStream_t stream) const;
};

template <Build build>
cudaError_t select_as_built(const TopKCall& call, void* scratch, std::size_t& bytes,
                            const void* keys, void* values, Array indices, cudaStream_t stream);

inline cudaError_t TopKCall::operator()(void* scratch, std::size_t& bytes, const void* keys,
                                        void* values, Array indices, cudaStream_t stream) const {
  return in_chosen_build([&](auto build) {
    return select_as_built<decltype(build)::value>(*this, scratch, bytes, keys, values, indices,
                                                   stream);
  });
}

/// The address of a call's host code.
template <Build build>
const void* top_k_entry();

}  // namespace cubscope
