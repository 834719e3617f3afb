#define CUB_WRAPPED_NAMESPACE inside_library
#include <cub/device/device_reduce.cuh>

#include "mistake.hpp"

void call_in_wrapped_library() {
  Aliased a;
  inside_library::cub::DeviceReduce::Sum(a.scratch, a.bytes, a.data, a.data, 2);  // found
}
