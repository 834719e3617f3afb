#pragma once

#include <cstddef>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"

namespace cubscope {

constexpr std::size_t default_guard_bytes = std::size_t{64} << 10;

/// An array between two zones of known bytes. The rear zone starts at the array's last byte, so
/// an overrun of one byte shows.
class GuardedBuffer {
 public:
  /// `guard_bytes` is a multiple of `Memory::alignment`; `name` outlives the buffer.
  GuardedBuffer(Executor executor, const char* name, KeyType type, std::size_t size,
                std::size_t guard_bytes = default_guard_bytes);

  [[nodiscard]] Array array() const { return array_; }

  /// Rule `out-of-bounds`: both zones are as they were laid.
  [[nodiscard]] Findings check_guards() const;

 private:
  Executor executor_;
  std::size_t guard_bytes_;
  Memory memory_;
  Array array_;
};

}  // namespace cubscope
