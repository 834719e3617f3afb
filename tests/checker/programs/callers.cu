#include <thrust/copy.h>
#include <thrust/execution_policy.h>

#include <cub/device/device_reduce.cuh>
#include <exception>

#include "spellings/mistake.hpp"

// Two wrappers, each with two faulty callers. Their findings need no GPU.

namespace {

void my_sum(Aliased& a) {
  cub::DeviceReduce::Sum(a.scratch, a.bytes, a.data, a.data, 2);  // wrapper
}

[[gnu::noinline]] void my_shift(const Aliased& a) try {
  thrust::copy(thrust::device, a.data + 1, a.data + 4, a.data);  // wrapper
} catch (const std::exception&) {
  return;
}

}  // namespace

int main() {
  Aliased a;
  for (int repeat = 0; repeat < 3; ++repeat) {
    my_sum(a);  // caller
  }
  my_sum(a);    // caller
  my_shift(a);  // caller
  my_shift(a);  // caller
}
