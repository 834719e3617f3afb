#include "checker/rules/pool_blocks.hpp"

#include <iterator>

namespace cubscope {

void PoolBlocks::allocated(std::uintptr_t begin, std::size_t bytes, const Allocation& whole) {
  if (bytes == 0 || whole.kind != Allocation::Kind::usable) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  // The new block replaces all that share a byte with it, so blocks never overlap.
  auto first = blocks_.lower_bound(begin);
  if (first != blocks_.begin() &&
      std::prev(first)->first + std::prev(first)->second.bytes > begin) {
    --first;
  }
  blocks_.erase(first, blocks_.lower_bound(begin + bytes));
  blocks_.emplace(begin, Block{bytes, whole.id});
  has_any_ = true;
}

void PoolBlocks::freed(std::uintptr_t begin) {
  const std::scoped_lock lock(mutex_);
  if (const auto block = blocks_.find(begin); block != blocks_.end()) {
    block->second.is_free = true;
  }
}

Allocation PoolBlocks::narrow(std::uintptr_t address, const Allocation& whole) {
  if (!has_any_ || whole.kind != Allocation::Kind::usable) {
    return whole;
  }
  const std::scoped_lock lock(mutex_);
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) {
    return whole;
  }
  const auto& [begin, block] = *std::prev(next);
  if (block.allocation != whole.id || address - begin >= block.bytes) {
    return whole;
  }
  return block.is_free ? Allocation{Allocation::Kind::nothing}
                       : Allocation{whole.kind, begin, block.bytes, whole.device, whole.id};
}

}  // namespace cubscope
