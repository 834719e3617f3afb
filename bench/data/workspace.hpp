#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "bench/data/distribution.hpp"
#include "core/finding.hpp"
#include "validators/array.hpp"
#include "validators/executor.hpp"
#include "validators/guard_pages.hpp"
#include "validators/guarded_buffer.hpp"

namespace cubscope {

/// Owns the buffers of one configuration, each between guard zones, and knows what each is for.
/// Names are string literals. Allocating throws `OutOfMemory`.
class Workspace {
 public:
  /// With `guard_pages`, buffers on a device lie between unmapped addresses instead.
  Workspace(Executor executor, std::uint64_t seed, std::size_t guard_bytes = default_guard_bytes,
            std::optional<GuardPages::Exact> guard_pages = std::nullopt)
      : executor_(executor), seed_(seed), guard_bytes_(guard_bytes), guard_pages_(guard_pages) {}

  [[nodiscard]] Executor executor() const { return executor_; }

  // For families and variants:

  /// Seeded data that a launch must leave unchanged. Inputs of different names are independent.
  Array input(const char* name, KeyType type, std::size_t size, Distribution distribution,
              std::size_t row_length = 0);
  /// An input of u32 that holds each element's index in its row.
  Array positions(const char* name, std::size_t size, std::size_t row_length = 0);
  /// A launch must write all of it.
  Array output(const char* name, KeyType type, std::size_t size);
  /// A second output that a launch may or may not use, such as the other half of a DoubleBuffer.
  Array spare(const char* name, Array like);
  /// Counts as temporary bytes. A launch may assume nothing about its contents.
  template <class T>
  T* scratch(const char* name, std::size_t count) {
    return allocate(Role::scratch, name, KeyType::u8, count * sizeof(T)).template as<T>();
  }
  /// Copies `source` to `target` before every launch, outside the timed region.
  void restore_before_launch(Array target, Array source);
  /// A place for kernels to leave a failed status. A failure counts as a crash.
  cudaError_t* device_status();

  // For the engine:

  void restore() const;
  /// Fills outputs, spares and scratch.
  void poison(std::uint8_t byte) const;
  /// Waits for the launch, and throws if it or its kernels reported a failure.
  void finish_launch() const;
  [[nodiscard]] Findings check_guards() const;
  [[nodiscard]] Findings check_inputs() const;
  [[nodiscard]] std::vector<Array> outputs() const;
  [[nodiscard]] std::size_t scratch_bytes() const;
  [[nodiscard]] std::size_t total_bytes() const;
  [[nodiscard]] std::size_t guard_bytes() const { return guard_bytes_; }

 private:
  enum class Role : std::uint8_t { input, output, spare, scratch, status };

  struct Buffer {
    Role role;
    Array array;
  };

  struct Input {
    Array array;
    std::uint64_t checksum;
    std::function<void(Array)> fill;
  };

  Array allocate(Role role, const char* name, KeyType type, std::size_t size);
  Array add_input(const char* name, KeyType type, std::size_t size,
                  std::function<void(Array)> fill);
  [[nodiscard]] std::vector<Array> with_role(Role role) const;

  Executor executor_;
  std::uint64_t seed_;
  std::size_t guard_bytes_;
  std::optional<GuardPages::Exact> guard_pages_;
  std::vector<GuardedBuffer> between_zones_;
  std::vector<GuardPages> between_pages_;
  std::vector<Buffer> buffers_;
  std::vector<Input> inputs_;
  std::vector<std::pair<Array, Array>> restorations_;
};

}  // namespace cubscope
