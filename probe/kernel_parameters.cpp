#include "probe/kernel_parameters.hpp"

#include "gpu/driver_api.hpp"

namespace cubscope {
namespace {

std::vector<std::size_t> sizes_from(auto ask, auto handle) {
  std::vector<std::size_t> sizes;
  for (std::size_t offset = 0, bytes = 0;
       ask(handle, sizes.size(), &offset, &bytes) == CUDA_SUCCESS;) {
    sizes.push_back(bytes);
  }
  return sizes;
}

}  // namespace

std::vector<std::size_t> parameter_sizes(CUfunction function) {
  // A launch takes either kind of handle.
  const std::vector<std::size_t> sizes =
      sizes_from(CUBSCOPE_DRIVER(cuKernelGetParamInfo), reinterpret_cast<CUkernel>(function));
  return sizes.empty() ? sizes_from(CUBSCOPE_DRIVER(cuFuncGetParamInfo), function) : sizes;
}

}  // namespace cubscope
