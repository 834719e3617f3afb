#include <cub/device/device_reduce.cuh>

// The sum goes over its own input. The checker finds that from the arguments, so without a GPU too.
int main() try {
  int items[2] = {};
  char scratch[1] = {};
  std::size_t bytes = sizeof(scratch);
  return cub::DeviceReduce::Sum(scratch, bytes, items, items, 2) == cudaSuccess ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
