#pragma once

#include <cstddef>
#include <functional>

#include "core/finding.hpp"
#include "gpu/executor.hpp"

// The linker routes cudaMalloc, cudaMallocAsync, cudaMallocManaged and cudaFree through here, so
// that what a launch allocates for itself, as Thrust does, is counted and can be guarded too.

namespace cubscope {

struct Allocations {
  std::size_t count = 0;
  std::size_t bytes = 0;
};

/// Runs `launch` and returns what it allocated on this thread. With `guard_bytes` above zero, each
/// `cudaMalloc` block lies between guard zones until it is freed. If the launch throws after an
/// allocation failed, this throws `OutOfMemory` instead.
Allocations watch_allocations(Executor executor, std::size_t guard_bytes,
                              const std::function<void()>& launch);

/// Checks the guarded blocks that are alive, and reports on those freed since the last call.
Findings check_watched_guards();

}  // namespace cubscope
