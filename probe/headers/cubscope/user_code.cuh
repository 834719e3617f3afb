#pragma once

#include <cstddef>
#include <cubscope/call.hpp>

// The only kernels that the checker adds to a program: they run its iterators and operators for
// the library, which knows nothing of their types.

namespace cubscope::checked {

template <class Body>
__global__ void for_each_item(Body body, std::size_t count) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
#pragma unroll 1
  for (std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x; i < count;
       i += stride) {
    body(static_cast<std::ptrdiff_t>(i));
  }
}

template <class Body>
cudaError_t launch_for_each(Body body, std::size_t count, cudaStream_t stream) {
  constexpr unsigned threads = 128;
  constexpr unsigned most_blocks = 4096;
  const std::size_t blocks = (count / threads) + 1;
  void* arguments[] = {&body, &count};
  const cudaError_t status =
      cudaLaunchKernel(reinterpret_cast<const void*>(for_each_item<Body>),
                       blocks < most_blocks ? static_cast<unsigned>(blocks) : most_blocks, threads,
                       arguments, 0, stream);
  // No error was pending before, so this clears only the checker's own.
  return status == cudaSuccess ? status : cudaGetLastError();
}

template <class Iterator, class T>
struct ReadItems {
  Iterator iterator;
  T* items;

  __device__ void operator()(std::ptrdiff_t i) { items[i] = static_cast<T>(iterator[i]); }

  static cudaError_t launch(const void* iterator, void* items, std::size_t count,
                            cudaStream_t stream) {
    return launch_for_each(
        ReadItems{*static_cast<const Iterator*>(iterator), static_cast<T*>(items)}, count, stream);
  }
};

template <class Operator, class T, class Result>
struct ApplyToPairs {
  Operator op;
  T* left;
  T* right;
  Result* results;

  __device__ void operator()(std::ptrdiff_t i) {
    // Copies, as in CUB: an operator may take references that are not const.
    T a = left[i];
    T b = right[i];
    results[i] = static_cast<Result>(op(a, b));
  }

  static cudaError_t launch(const void* op, const void* left, const void* right, void* results,
                            std::size_t count, cudaStream_t stream) {
    return launch_for_each(
        ApplyToPairs{*static_cast<const Operator*>(op), static_cast<T*>(const_cast<void*>(left)),
                     static_cast<T*>(const_cast<void*>(right)), static_cast<Result*>(results)},
        count, stream);
  }
};

}  // namespace cubscope::checked
