#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "gpu/cuda_error.hpp"

// The driver's functions come through the runtime, so that a program starts without a driver.

namespace cubscope {

/// Throws `CudaError` if there is no driver.
template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
#if CUDA_VERSION >= 12050
  // A driver runs programs from any toolkit of its major version, but refuses to look a function
  // up by a version later than its own.
  constexpr unsigned version = CUDA_VERSION >= 13000 ? CUDA_VERSION / 1000 * 1000 : 12040;
  check_cuda(cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableLegacyStream),
             name);
#else
  check_cuda(cudaGetDriverEntryPoint(name, &function, cudaEnableLegacyStream), name);
#endif
  check_cuda(function != nullptr ? cudaSuccess : cudaErrorNotSupported, name);
  return reinterpret_cast<Function*>(function);
}

/// The driver's statuses have the numbers of the runtime's.
inline void check_driver(CUresult status, std::string_view action) {
  check_cuda(static_cast<cudaError_t>(status), action);
}

}  // namespace cubscope

/// CUBSCOPE_DRIVER(cuMemMap)(...) calls that function, which is looked up once.
#define CUBSCOPE_DRIVER(name)                                                      \
  ([] {                                                                            \
    static auto* const found = ::cubscope::driver_function<decltype(name)>(#name); \
    return found;                                                                  \
  }())
