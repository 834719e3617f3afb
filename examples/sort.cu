#include <thrust/device_vector.h>

#include <cstdio>
#include <stdexcept>

#include "kernels/device_segmented_sort.cuh"
#include "kernels/device_sort.cuh"

namespace {

/// Asks for the size of the scratch, and then makes the call.
template <class Call>
void with_scratch(Call call) {
  std::size_t bytes = 0;
  cudaError_t status = call(nullptr, bytes);
  thrust::device_vector<char> scratch(bytes);
  if (status == cudaSuccess) {
    status = call(scratch.data().get(), bytes);
  }
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

void print(const char* name, const thrust::device_vector<int>& items) {
  std::printf("%s:", name);
  for (const int item : items) {
    std::printf(" %d", item);
  }
  std::printf("\n");
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the message says what failed.
int main() {
  thrust::device_vector<int> keys{8, 6, 7, 5, 3, 0, 9, 3};
  thrust::device_vector<int> sorted(keys.size());
  const thrust::device_vector<int> offsets{0, 3, 3, 8};
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cubscope::DeviceSegmentedSort::SortKeys(scratch, bytes, keys.data().get(),
                                                   sorted.data().get(), /*items=*/8, /*segments=*/3,
                                                   offsets.data().get(), offsets.data().get() + 1);
  });
  print("segments", sorted);

  thrust::device_vector<int> indices(keys.size());
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cubscope::DeviceSegmentedSort::SortRows(scratch, bytes, keys.data().get(),
                                                   sorted.data().get(), indices.data().get(),
                                                   /*rows=*/2, /*n=*/4);
  });
  print("indices", indices);

  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cubscope::DeviceSort::SortKeysDescending(scratch, bytes, keys.data().get(),
                                                    keys.data().get(), /*n=*/8);
  });
  print("in place", keys);
}
