#include "bench/run/device_code.hpp"

#include <cuda_runtime_api.h>

#include "core/text.hpp"
#include "gpu/cuda_error.hpp"

namespace cubscope {

std::vector<const void*>& code_probes() {
  static std::vector<const void*> probes;
  return probes;
}

std::string device_code() {
  cudaFuncAttributes code{};
  for (const void* probe : code_probes()) {
    check_cuda(cudaFuncGetAttributes(&code, probe), "looking for this GPU's code");
    if (code.ptxVersion != code.binaryVersion) {
      return concat("compute_", code.ptxVersion);
    }
  }
  return concat("sm_", code.binaryVersion);
}

}  // namespace cubscope
