#include "gpu/executor.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "gpu/cuda_error.hpp"

namespace cubscope {
namespace {

constexpr std::align_val_t host_alignment{Memory::alignment};

cudaError_t allocate_on_device(Executor executor, void** data, std::size_t bytes) {
  return executor.pool() != nullptr
             ? cudaMallocFromPoolAsync(data, bytes, executor.pool(), executor.stream())
             : cudaMalloc(data, bytes);
}

void* allocate(Executor executor, std::size_t bytes) {
  void* data = nullptr;
  if (!executor.on_device()) {
    data = ::operator new(bytes, host_alignment, std::nothrow);
  } else if (const cudaError_t status = allocate_on_device(executor, &data, bytes);
             status == cudaErrorMemoryAllocation) {
    // Left pending, the error would be blamed on the next launch.
    static_cast<void>(cudaGetLastError());
  } else {
    check_cuda(status, "allocating");
  }
  if (data == nullptr) {
    throw OutOfMemory(bytes);
  }
  return data;
}

}  // namespace

void Executor::fill(void* target, std::uint8_t byte, std::size_t bytes) const {
  if (on_device()) {
    check_cuda(cudaMemsetAsync(target, byte, bytes, stream_), "filling");
  } else {
    std::fill_n(static_cast<std::uint8_t*>(target), bytes, byte);
  }
}

void Executor::copy(void* target, const void* source, std::size_t bytes) const {
  if (bytes == 0) {
    return;
  }
  if (on_device()) {
    check_cuda(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream_), "copying");
  } else {
    std::memcpy(target, source, bytes);
  }
}

void Executor::synchronize() const {
  if (on_device()) {
    check_cuda(cudaStreamSynchronize(stream_), "waiting for the GPU");
  }
}

std::size_t Executor::available_bytes() const {
  if (!on_device()) {
    // Free pages would undercount: the page cache gives way on demand.
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  }
  std::size_t available = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&available, &total), "asking for free memory");
  return available;
}

// An empty block still gets an address: CUB reads null scratch as a size query.
Memory::Memory(Executor executor, std::size_t bytes)
    : data_(allocate(executor, std::max<std::size_t>(bytes, 1)), Release{executor}) {}

void Memory::Release::operator()(void* data) const {
  if (!executor.on_device()) {
    ::operator delete(data, host_alignment);
  } else {
    check_release(executor.pool() != nullptr ? cudaFreeAsync(data, executor.stream())
                                             : cudaFree(data));
  }
}

}  // namespace cubscope
