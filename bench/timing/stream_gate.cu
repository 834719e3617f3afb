#include "bench/timing/stream_gate.hpp"

#include <cstdint>

#include "bench/timing/device_clock.cuh"

namespace cubscope {
namespace {

/// One thread spins on a flag in pinned memory until the host sets it. It ends by `limit_ns` at the
/// latest, and then says so.
__global__ void wait_until_open(StreamGate::Flags* flags, std::uint64_t limit_ns) {
  const std::uint64_t start = nanoseconds_now();
  while (flags->open == 0) {
    if (nanoseconds_now() - start > limit_ns) {
      flags->timed_out = 1;
      return;
    }
  }
}

}  // namespace

void StreamGate::hold(cudaStream_t stream) {
  flags_->open = 0;
  flags_->timed_out = 0;
  wait_until_open<<<1, 1, 0, stream>>>(flags_.get(), std::chrono::nanoseconds(time_limit).count());
  check_launch("holding the stream");
}

}  // namespace cubscope
