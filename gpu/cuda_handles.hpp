#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <type_traits>

#include "gpu/cuda_error.hpp"

namespace cubscope {

template <auto release>
struct CudaDeleter {
  void operator()(auto* handle) const { check_release(release(handle)); }
};

using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, CudaDeleter<cudaStreamDestroy>>;
using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, CudaDeleter<cudaEventDestroy>>;
using Graph = std::unique_ptr<std::remove_pointer_t<cudaGraph_t>, CudaDeleter<cudaGraphDestroy>>;
using GraphExec =
    std::unique_ptr<std::remove_pointer_t<cudaGraphExec_t>, CudaDeleter<cudaGraphExecDestroy>>;

template <class T>
using Pinned = std::unique_ptr<T, CudaDeleter<cudaFreeHost>>;

/// By default it is ordered with the default stream, so work launched there by mistake is still
/// timed.
inline Stream make_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, flags), "creating a stream");
  return Stream(stream);
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event), "creating an event");
  return Event(event);
}

/// Uninitialised host memory that kernels can reach at the same address.
template <class T>
Pinned<T> make_pinned() {
  void* memory = nullptr;
  check_cuda(cudaHostAlloc(&memory, sizeof(T), cudaHostAllocMapped), "pinning memory");
  return Pinned<T>(static_cast<T*>(memory));
}

}  // namespace cubscope
