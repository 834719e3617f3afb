#include <thrust/device_vector.h>

#include <cstdio>

#include "kernels/device_topk.cuh"

// NOLINTNEXTLINE(bugprone-exception-escape): Thrust's message says what failed.
int main() {
  using cubscope::DeviceTopK;
  const thrust::device_vector<float> keys{3, 9, 1, 9, 5, -2, -7, -1, -4, -8};
  const DeviceTopK::Shape shape{/*rows=*/2, /*n=*/5, /*k=*/3};
  thrust::device_vector<float> values(shape.rows * shape.k);
  thrust::device_vector<int> indices(values.size());

  std::size_t bytes = 0;
  const auto select = [&](void* scratch) {
    return DeviceTopK::largest(scratch, bytes, keys.data().get(), values.data().get(),
                               indices.data().get(), shape, DeviceTopK::Order::best_first);
  };
  cudaError_t status = select(nullptr);
  thrust::device_vector<char> scratch(bytes);
  if (status == cudaSuccess) {
    status = select(scratch.data().get());
  }
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return 1;
  }

  for (std::size_t i = 0; i < values.size(); ++i) {
    std::printf("row %zu: %g at %d\n", i / shape.k, float{values[i]}, int{indices[i]});
  }
}
