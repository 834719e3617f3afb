#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace cubscope {

enum class Space : std::uint8_t { host, device };

/// Where data lives and where work on it runs: the CPU, or a stream of the current GPU.
/// On the host it makes no CUDA call, so it works without a driver.
class Executor {
 public:
  static Executor host() { return {Space::host, nullptr}; }
  static Executor device(cudaStream_t stream) { return {Space::device, stream}; }
  /// Takes its memory from `pool` in stream order, and so never waits for other streams.
  static Executor pooled(cudaStream_t stream, cudaMemPool_t pool) {
    return {Space::device, stream, pool};
  }

  [[nodiscard]] bool on_device() const { return space_ == Space::device; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] cudaMemPool_t pool() const { return pool_; }

  void fill(void* target, std::uint8_t byte, std::size_t bytes) const;
  /// In stream order. One side may be host memory.
  void copy(void* target, const void* source, std::size_t bytes) const;
  void synchronize() const;
  [[nodiscard]] std::size_t available_bytes() const;

  /// Waits for the stream and returns `count` elements.
  template <class T>
  [[nodiscard]] std::vector<T> read(const T* source, std::size_t count) const {
    std::vector<T> values(count);
    copy(values.data(), source, count * sizeof(T));
    synchronize();
    return values;
  }

  /// Waits for the stream and returns one element.
  template <class T>
  [[nodiscard]] T read(const T* source) const {
    T value{};
    copy(&value, source, sizeof(T));
    synchronize();
    return value;
  }

 private:
  Executor(Space space, cudaStream_t stream, cudaMemPool_t pool = nullptr)
      : space_(space), stream_(stream), pool_(pool) {}

  Space space_;
  cudaStream_t stream_;
  cudaMemPool_t pool_;
};

/// Owns uninitialised memory in an executor's space, aligned as `cudaMalloc` aligns.
class Memory {
 public:
  static constexpr std::size_t alignment = 256;

  /// Throws `OutOfMemory`.
  Memory(Executor executor, std::size_t bytes);

  template <class T = std::uint8_t>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data_.get());
  }

 private:
  struct Release {
    Executor executor;

    void operator()(void* data) const;
  };

  std::unique_ptr<void, Release> data_;
};

}  // namespace cubscope
