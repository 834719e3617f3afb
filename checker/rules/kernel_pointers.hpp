#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "checker/rules/stream_uses.hpp"

// What a kernel of the user's may touch, for the rule on streams. All that can be seen of a launch
// is its parameters, so each aligned word that could be an address counts as one. How far the
// kernel goes from there is unknown.

namespace cubscope {

/// Where among a kernel's parameters there may be pointers, and what their types allow it to do.
class KernelPointers {
 public:
  KernelPointers(const std::string& symbol, const std::vector<std::size_t>& parameter_sizes);

  /// "the kernel produce"
  [[nodiscard]] const std::string& description() const { return description_; }

  /// The first byte of whatever a launch's parameters may point to.
  [[nodiscard]] std::vector<Access> accesses(void* const* parameters) const;

 private:
  struct Word {
    std::size_t parameter;
    std::size_t offset;
    Access::Kind kind;
  };

  std::string description_;
  std::vector<Word> words_;
};

}  // namespace cubscope
