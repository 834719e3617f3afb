#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "architectures.hpp"
#include "sizes.hpp"

// Launching kernels: the device's limits, grids that fit the GPU, and programmatic dependent
// launch.

namespace cubscope::kernels {
inline namespace CUBSCOPE_ARCHITECTURES {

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

enum class Start : std::uint8_t {
  serialized,
  /// On Hopper and later, beside the kernel before. See `wait_for_previous_kernel`.
  programmatic,
};

struct Launch {
  std::size_t blocks;
  unsigned threads;
  cudaStream_t stream;
  std::size_t shared_bytes = 0;
  Start start = Start::serialized;
  unsigned cluster_blocks = 1;  ///< More need a `serialized` start. See `max_cluster_blocks`.

  /// Unlike <<<>>>, this reports its own status and leaves an earlier error pending.
  template <class... Parameters, class... Arguments>
  cudaError_t operator()(void (*kernel)(Parameters...), const Arguments&... arguments) const {
    cudaLaunchConfig_t config = plain_config();
    cudaLaunchAttribute attribute{};
    config.attrs = &attribute;
    if (cluster_blocks != 1) {
      attribute.id = cudaLaunchAttributeClusterDimension;
      attribute.val.clusterDim = {cluster_blocks, 1, 1};
      config.numAttrs = 1;
    }
    if (start == Start::programmatic) {
      cudaFuncAttributes compiled{};
      if (const cudaError_t status = cudaFuncGetAttributes(&compiled, kernel)) {
        return status;
      }
      attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      attribute.val.programmaticStreamSerializationAllowed = 1;
      // Code for an older GPU has no wait in it, even when it runs on a newer one.
      config.numAttrs = compiled.ptxVersion >= 90 ? 1 : 0;
    }
    return cudaLaunchKernelEx(&config, kernel, arguments...);
  }

  /// How many blocks a cluster of this launch can have: 1 before Hopper, in code for an older GPU,
  /// and fewer than the device allows in a small green context.
  template <class Kernel>
  cudaError_t max_cluster_blocks(int& most, Kernel kernel) const {
    most = 1;
    cudaFuncAttributes compiled{};
    cudaError_t status = cudaFuncGetAttributes(&compiled, kernel);
    if (status != cudaSuccess || compiled.ptxVersion < 90) {
      return status;
    }
    status = cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    const cudaLaunchConfig_t config = plain_config();
    return status == cudaSuccess ? cudaOccupancyMaxPotentialClusterSize(&most, kernel, &config)
                                 : status;
  }

 private:
  [[nodiscard]] cudaLaunchConfig_t plain_config() const {
    cudaLaunchConfig_t config{};
    config.gridDim = static_cast<unsigned>(blocks);
    config.blockDim = threads;
    config.dynamicSmemBytes = shared_bytes;
    config.stream = stream;
    return config;
  }
};

/// Always the device's limit, so that calls from several host threads cannot undo each other's.
template <class Kernel>
cudaError_t allow_shared_memory(Kernel kernel, std::size_t limit) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(limit));
}

/// Cuts the launch down to the blocks that the GPU holds at once, for a kernel whose blocks loop.
/// Fewer may run at once, as in a green context or beside another stream's kernel, so none may
/// wait for a block that has not started. Its shared memory must be the same in every launch.
template <class Kernel>
cudaError_t fit_to_device(Launch& launch, Kernel kernel, const Device& device) {
  int resident = 0;
  cudaError_t status = allow_shared_memory(kernel, launch.shared_bytes);
  if (status == cudaSuccess) {
    status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &resident, kernel, static_cast<int>(launch.threads), launch.shared_bytes);
  }
  launch.blocks = std::min(launch.blocks, std::size_t{device.multiprocessors} * resident);
  return status;
}

/// The block's dynamic shared memory.
template <class Layout>
__device__ Layout& shared_as() {
  extern __shared__ uint4 shared_words[];
  return *reinterpret_cast<Layout*>(shared_words);
}

/// A programmatic launch may begin once every block has called this or ended.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// After a programmatic launch: returns once the kernel before has ended and its writes are
/// visible.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels
