#include <cub/device/device_reduce.cuh>

#include "scenario.hpp"

// A module of its own, so that most scenarios run without one that calls malloc.

namespace scenario::device_heap {
namespace {

__global__ void allocate_ones(int** items) {
  *items = static_cast<int*>(malloc(100 * sizeof(int)));
  for (int i = 0; i < 100; ++i) {
    (*items)[i] = 1;
  }
}

SCENARIO(legal_memory_from_malloc_in_a_kernel) {
  int** items = space<int*>(1);
  int* sum = space<int>(1);
  // The heap may come to lie where this was.
  void* large = nullptr;
  check(cudaMalloc(&large, std::size_t{64} << 20));
  check(cudaFree(large));
  allocate_ones<<<1, 1>>>(items);
  expect_reason("memory that the driver does not know");
  LEGAL(cub::DeviceReduce::Sum, read(items), sum, 100);
  require(read(sum) == 100, "the sum is wrong");
}

}  // namespace
}  // namespace scenario::device_heap
