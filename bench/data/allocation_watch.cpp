#include "bench/data/allocation_watch.hpp"

#include <map>
#include <utility>

#include "gpu/cuda_error.hpp"
#include "gpu/guarded_buffer.hpp"

// The functions that the linker puts in place of cudaMalloc and its kin. Outside a watched launch
// they allocate as CUDA's own do.

namespace cubscope {
namespace {

struct Watch {
  Executor executor;
  std::size_t guard_bytes;
  Allocations allocations;
  bool ran_out = false;
};

/// Null outside a launch.
thread_local Watch* current_watch = nullptr;

class WatchScope {
 public:
  explicit WatchScope(Watch* watch) : outer_(std::exchange(current_watch, watch)) {}
  WatchScope(const WatchScope&) = delete;
  WatchScope& operator=(const WatchScope&) = delete;
  ~WatchScope() { current_watch = outer_; }

 private:
  Watch* outer_;
};

struct GuardedBlocks {
  std::map<void*, GuardedBuffer> alive;
  Findings in_freed;
};

/// Never destroyed: a caching allocator may free its blocks as late as exit.
GuardedBlocks& guarded_blocks() {
  static auto* const blocks = new GuardedBlocks;
  return *blocks;
}

cudaError_t record(std::size_t bytes, cudaError_t status) {
  if (current_watch != nullptr) {
    ++current_watch->allocations.count;
    current_watch->allocations.bytes += bytes;
    current_watch->ran_out |= status == cudaErrorMemoryAllocation;
  }
  return status;
}

/// Runs the watch's own work unwatched, and fails as the CUDA call that it stands in for would.
cudaError_t as_cuda_call(auto work) {
  const WatchScope unwatched(nullptr);
  try {
    work();
    return cudaSuccess;
  } catch (const OutOfMemory&) {
    return cudaErrorMemoryAllocation;
  } catch (const CudaError& error) {
    return error.status();
  }
}

cudaError_t allocate_guarded(const Watch& watch, void** pointer, std::size_t bytes) {
  return as_cuda_call([&] {
    GuardedBuffer buffer(watch.executor, "a cudaMalloc block", KeyType::u8, bytes,
                         watch.guard_bytes);
    *pointer = buffer.array().data;
    guarded_blocks().alive.emplace(*pointer, std::move(buffer));
  });
}

cudaError_t free_guarded(const GuardedBuffer& buffer) {
  return as_cuda_call([&] { append(guarded_blocks().in_freed, buffer.check_guards()); });
}

}  // namespace

Allocations watch_allocations(Executor executor, std::size_t guard_bytes,
                              const std::function<void()>& launch) {
  Watch watch{executor, executor.on_device() ? guard_bytes : 0, {}};
  const WatchScope scope(&watch);
  try {
    launch();
  } catch (const std::exception&) {
    if (watch.ran_out) {
      static_cast<void>(cudaGetLastError());
      throw OutOfMemory(watch.allocations.bytes);
    }
    throw;
  }
  return watch.allocations;
}

Findings check_watched_guards() {
  Findings findings = std::exchange(guarded_blocks().in_freed, {});
  for (const auto& [pointer, buffer] : guarded_blocks().alive) {
    append(findings, buffer.check_guards());
  }
  return findings;
}

// The linker's --wrap option dictates these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

cudaError_t __real_cudaMalloc(void** pointer, std::size_t bytes);
cudaError_t __real_cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream);
cudaError_t __real_cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags);
cudaError_t __real_cudaFree(void* pointer);

cudaError_t __wrap_cudaMalloc(void** pointer, std::size_t bytes) {
  const bool guarded = current_watch != nullptr && current_watch->guard_bytes != 0;
  return record(bytes, guarded ? allocate_guarded(*current_watch, pointer, bytes)
                               : __real_cudaMalloc(pointer, bytes));
}

cudaError_t __wrap_cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return record(bytes, __real_cudaMallocAsync(pointer, bytes, stream));
}

cudaError_t __wrap_cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return record(bytes, __real_cudaMallocManaged(pointer, bytes, flags));
}

cudaError_t __wrap_cudaFree(void* pointer) {
  const auto block = guarded_blocks().alive.extract(pointer);
  return block.empty() ? __real_cudaFree(pointer) : free_guarded(block.mapped());
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace cubscope
