#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace cubscope::topk {

struct Launch {
  std::size_t blocks;
  unsigned threads;
  cudaStream_t stream;
  std::size_t shared_bytes = 0;
  /// On Hopper and later, start beside the kernel before. It must call `wait_for_previous_kernel`.
  bool early = false;

  /// Unlike <<<>>>, this reports its own status and leaves an earlier error pending.
  template <class... Parameters, class... Arguments>
  cudaError_t operator()(void (*kernel)(Parameters...), const Arguments&... arguments) const {
    cudaLaunchConfig_t config{};
    config.gridDim = static_cast<unsigned>(blocks);
    config.blockDim = threads;
    config.dynamicSmemBytes = shared_bytes;
    config.stream = stream;
    cudaLaunchAttribute overlap{};
    if (early) {
      cudaFuncAttributes compiled{};
      if (const cudaError_t status = cudaFuncGetAttributes(&compiled, kernel)) {
        return status;
      }
      overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      overlap.val.programmaticStreamSerializationAllowed = 1;
      config.attrs = &overlap;
      // Code for an older GPU has no wait in it, even when it runs on a newer one.
      config.numAttrs = compiled.ptxVersion >= 90 ? 1 : 0;
    }
    return cudaLaunchKernelEx(&config, kernel, arguments...);
  }
};

/// Always the device's limit, so that calls from several host threads cannot undo each other's.
template <class Kernel>
cudaError_t allow_shared_memory(Kernel kernel, std::size_t limit) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(limit));
}

__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

}  // namespace cubscope::topk
