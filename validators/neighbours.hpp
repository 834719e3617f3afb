#pragma once

#include <cstddef>
#include <vector>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"

namespace cubscope {

/// Arrays side by side, as an allocator leaves small ones, so that an overrun of one lands in the
/// next. It tells which array was overrun, where, and what that hit.
class Neighbours {
 public:
  /// Gives each of `arrays` its data, filled with one byte value.
  Neighbours(Executor executor, std::vector<Array> arrays);

  [[nodiscard]] Array operator[](std::size_t i) const { return arrays_.at(i); }

  /// Takes a copy of all of them, to compare with later.
  void remember();

  /// Rule `out-of-bounds`: since `remember`, nothing has changed but the array `written`.
  [[nodiscard]] Findings check_only_changed(std::size_t written) const;

 private:
  Executor executor_;
  std::vector<Array> arrays_;
  std::size_t bytes_;
  Memory memory_;
  Memory before_;
};

}  // namespace cubscope
