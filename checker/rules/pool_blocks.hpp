#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>

#include "checker/rules/platform.hpp"

// A pool carves its blocks from one allocation, in which the driver sees no overrun and no use
// after a free. With its announcements, the rules on memory see both. An address in no announced
// block keeps the driver's answer.

namespace cubscope {

/// The blocks that memory pools have announced, within the driver's allocations. Safe to use from
/// several threads.
class PoolBlocks {
 public:
  void allocated(std::uintptr_t begin, std::size_t bytes, const Allocation& whole);
  void freed(std::uintptr_t begin);

  /// The block in place of the driver's allocation, or nothing where the block was freed.
  Allocation narrow(std::uintptr_t address, const Allocation& whole);

 private:
  struct Block {
    std::size_t bytes;
    std::uint64_t allocation;  ///< Its id. Once the driver has freed that, the block is gone too.
    bool is_free = false;
  };

  std::mutex mutex_;
  std::map<std::uintptr_t, Block> blocks_;
  std::atomic<bool> has_any_ = false;
};

}  // namespace cubscope
