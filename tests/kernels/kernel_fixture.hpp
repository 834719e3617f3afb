#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>

#include "gpu/guarded_buffer.hpp"
#include "tests/kernels/builds.hpp"
#include "tests/kernels/patterns.hpp"
#include "tests/kernels/shared_gpu.hpp"
#include "tests/support/on_both.hpp"

namespace cubscope {

/// Makes two-phase calls in the setting that `builds.hpp` describes.
class KernelFixture : public OnBoth {
 protected:
  using Call = std::function<cudaError_t(void*, std::size_t&)>;

  void SetUp() override {
    OnBoth::SetUp();
    if (IsSkipped() || HasFailure()) {
      return;
    }
    if (kernel_setting() == "compute_80" &&
        current_device().shared_bytes == kernels::min_shared_bytes) {
      GTEST_SKIP() << "this GPU is older than sm_80";
    }
    if (kernel_setting() == "green") {
      green_.emplace(16);
      ASSERT_LE(usable_multiprocessors(), 16);
    }
  }

  std::size_t below(std::size_t limit) { return random() % limit; }
  std::size_t any_size(std::size_t limit) { return size_up_to(limit, random); }
  Pattern any_pattern() { return static_cast<Pattern>(below(pattern_count)); }

  /// Scratch is at an odd address and holds junk, except that initcheck must see it unwritten.
  void with_scratch(const Call& call) {
    std::size_t bytes = kept_scratch_bytes;
    if (bytes == 0) {
      ASSERT_EQ(call(nullptr, bytes), cudaSuccess);
    }
    const GuardedBuffer scratch(executor(), "scratch", KeyType::u8, bytes + 1);
    if (below(2) == 0) {
      executor().fill(scratch.array().data, below(2) == 0 ? 0xFF : 3, bytes + 1);
    }
    {
      const auto busy = busy_blocks_ == 0 ? nullptr : std::make_unique<BusyBlocks>(busy_blocks_);
      ASSERT_EQ(call(scratch.array().as<char>() + 1, bytes), cudaSuccess);
      executor().synchronize();
      EXPECT_TRUE(busy == nullptr || busy->are_running()) << "it waited for another stream";
    }
    EXPECT_THAT(scratch.check_guards(), IsEmpty());
  }

  /// Runs `trial` alone, which loads its kernels; beside one busy block; and beside blocks on all
  /// multiprocessors but two.
  void beside_busy_blocks(const std::function<void()>& trial) {
    for (const unsigned count : {0U, 1U, std::max(usable_multiprocessors(), 3U) - 2}) {
      SCOPED_TRACE(concat(count, " busy blocks"));
      busy_blocks_ = count;
      trial();
    }
    busy_blocks_ = 0;
  }

  /// With scratch of the size that `call` asks for, at each end of `array` and just beyond.
  static void expect_overlap_refused(const Call& call, void* array, std::size_t array_bytes) {
    std::size_t bytes = 0;
    ASSERT_EQ(call(nullptr, bytes), cudaSuccess);
    char* const first = static_cast<char*>(array);
    EXPECT_EQ(call(first - bytes + 1, bytes), cudaErrorInvalidValue);
    EXPECT_EQ(call(first + array_bytes - 1, bytes), cudaErrorInvalidValue);
    EXPECT_EQ(call(first - bytes, bytes), cudaSuccess);
    EXPECT_EQ(call(first + array_bytes, bytes), cudaSuccess);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  }

  /// Zeros, with 4 MiB of room for scratch on each side.
  void* allocate_with_room(std::size_t bytes) {
    constexpr std::size_t room = 4 << 20;
    const Array whole = allocate("array and room", KeyType::u8, bytes + (2 * room));
    executor().fill(whole.data, 0, whole.bytes());
    return whole.as<char>() + room;
  }

  Random random{17};
  /// If set, `with_scratch` gives so much, and does not ask.
  std::size_t kept_scratch_bytes = 0;

 private:
  std::optional<GreenContext> green_;
  unsigned busy_blocks_ = 0;
};

}  // namespace cubscope
