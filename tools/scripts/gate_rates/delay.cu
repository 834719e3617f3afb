#include "bench/timing/device_clock.cuh"
#include "tools/scripts/gate_rates/delay.hpp"

namespace cubscope {
namespace {

__global__ void spin(std::uint32_t nanoseconds) {
  const std::uint64_t start = nanoseconds_now();
  while (nanoseconds_now() - start < nanoseconds) {
  }
}

}  // namespace

void queue_delay(cudaStream_t stream, std::uint32_t nanoseconds) {
  spin<<<1, 1, 0, stream>>>(nanoseconds);
}

}  // namespace cubscope
