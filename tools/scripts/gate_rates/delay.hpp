#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace cubscope {

/// Queues a kernel that keeps one thread busy for this long.
void queue_delay(cudaStream_t stream, std::uint32_t nanoseconds);

}  // namespace cubscope
