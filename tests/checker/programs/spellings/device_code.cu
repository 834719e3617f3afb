#define CUB_WRAPPED_NAMESPACE relocatable
#include <cub/device/device_reduce.cuh>

#include "mistake.hpp"

namespace {

using Reduce = relocatable::cub::DeviceReduce;

__global__ void sum_in_child_grid(int* data) {
  std::size_t bytes = 1;
  data[0] = 20;
  data[1] = 22;
  Reduce::Sum(data + 4, bytes, data, data + 2, 2);
}

}  // namespace

bool call_in_device_code() {
  Aliased a;
  if (Reduce::Sum(a.scratch, a.bytes, a.data, a.data, 2) != cudaSuccess) {  // found
    return true;
  }
  int sum = 0;
  sum_in_child_grid<<<1, 1>>>(a.data);
  return cudaMemcpy(&sum, a.data + 2, sizeof(sum), cudaMemcpyDeviceToHost) == cudaSuccess &&
         sum == 42;
}
