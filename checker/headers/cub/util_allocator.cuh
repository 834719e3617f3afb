#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/util_allocator.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/pool.hpp>

CUB_NAMESPACE_BEGIN

struct CachingDeviceAllocator : UncheckedCachingDeviceAllocator {
  using Base = UncheckedCachingDeviceAllocator;
  using Base::Base;

  cudaError_t DeviceAllocate(int device, void** d_ptr, size_t bytes,
                             cudaStream_t active_stream = nullptr) {
    const cudaError_t status = Base::DeviceAllocate(device, d_ptr, bytes, active_stream);
    if (status == cudaSuccess) {
      ::cubscope::checked::pool_allocated(*d_ptr, bytes);
    }
    return status;
  }

  cudaError_t DeviceAllocate(void** d_ptr, size_t bytes, cudaStream_t active_stream = nullptr) {
    return DeviceAllocate(INVALID_DEVICE_ORDINAL, d_ptr, bytes, active_stream);
  }

  cudaError_t DeviceFree(int device, void* d_ptr) {
    ::cubscope::checked::pool_freed(d_ptr);
    return Base::DeviceFree(device, d_ptr);
  }

  cudaError_t DeviceFree(void* d_ptr) { return DeviceFree(INVALID_DEVICE_ORDINAL, d_ptr); }
};

CUB_NAMESPACE_END

#include <cubscope/end.cuh>
