#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "bench/data/distribution.hpp"
#include "bench/data/key_list.hpp"
#include "core/declined.hpp"
#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"
#include "gpu/guard_pages.hpp"
#include "gpu/guarded_buffer.hpp"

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
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  // For families and variants:

  /// Seeded data that a launch must leave unchanged. Inputs of different names are independent.
  /// With `run --input`, the first such input holds the user's keys instead.
  Array input(const char* name, KeyType type, std::size_t size, Distribution distribution,
              std::size_t row_length = 0);
  /// An input of u32 that holds each element's index in its row.
  Array positions(const char* name, std::size_t size, std::size_t row_length = 0);
  /// An input that `fill` makes, on the executor. It may be called again, and must do the same.
  Array custom_input(const char* name, KeyType type, std::size_t size,
                     std::function<void(Array)> fill);
  /// A launch must write all of it.
  Array output(const char* name, KeyType type, std::size_t size);
  /// An output of sums. If they are floats, the result says whether their bits repeat.
  Array sums(const char* name, KeyType type, std::size_t size);
  /// For the check alone: no launch reads it, and it counts as no one's bytes.
  Array reference(const char* name, KeyType type, std::size_t size);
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

  // For the harness:

  /// For the next call of `input`. They outlive this.
  void give_keys(const KeyList* keys) { given_keys_ = all_given_ = keys; }
  /// Empty unless the given keys come in segments.
  [[nodiscard]] std::vector<std::uint64_t> given_segment_lengths() const {
    return all_given_ != nullptr ? all_given_->segment_lengths : std::vector<std::uint64_t>();
  }
  [[nodiscard]] bool has_unused_keys() const { return given_keys_ != nullptr; }
  /// Absent if there is none.
  [[nodiscard]] Array first_input() const { return inputs_.empty() ? Array{} : inputs_[0].array; }
  /// Of the floating sums, if there are any.
  [[nodiscard]] std::optional<std::uint64_t> checksum_of_sums() const;
  void restore() const;
  /// Fills outputs, spares and scratch.
  void poison(std::uint8_t byte) const;
  /// Waits for the launch, and throws if it or its kernels reported a failure.
  void finish_launch() const;
  [[nodiscard]] Findings check_guards() const;
  [[nodiscard]] Findings check_inputs() const;
  [[nodiscard]] std::vector<Array> outputs() const;
  [[nodiscard]] std::size_t input_bytes() const { return bytes_of(Role::input); }
  [[nodiscard]] std::size_t output_bytes() const { return bytes_of(Role::output); }
  [[nodiscard]] std::size_t scratch_bytes() const { return bytes_of(Role::scratch); }
  [[nodiscard]] std::size_t total_bytes() const;
  [[nodiscard]] std::size_t guard_bytes() const { return guard_bytes_; }

 private:
  enum class Role : std::uint8_t { input, output, spare, scratch, status, reference };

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
  [[nodiscard]] std::vector<Array> with_role(Role role) const;
  [[nodiscard]] std::size_t bytes_of(Role role) const;

  Executor executor_;
  std::uint64_t seed_;
  std::size_t guard_bytes_;
  std::optional<GuardPages::Exact> guard_pages_;
  std::vector<GuardedBuffer> between_zones_;
  std::vector<GuardPages> between_pages_;
  std::vector<Buffer> buffers_;
  std::vector<Input> inputs_;
  std::vector<Array> floating_sums_;
  const KeyList* given_keys_ = nullptr;  ///< Until an input takes them.
  const KeyList* all_given_ = nullptr;
  std::vector<std::pair<Array, Array>> restorations_;
};

}  // namespace cubscope
