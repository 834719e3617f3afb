#pragma once

#include <span>
#include <string_view>

#include "profiler/runtime/signatures.hpp"

// The tables of CUB's kernels: each one's place in its call, and what its parameters are.

namespace cubscope {

struct Signature {
  std::string_view kernel;
  std::string_view api;
  Step step = Step::first;
  Algorithm algorithm = Algorithm::other;
  /// An `Argument`'s name, or _, for each parameter. Those past a | are in some versions only.
  /// Alternatives stand between commas.
  std::string_view parameters;
  int order = -1;  ///< Which template argument says whether it descends.
  bool has_segment_a_block = false;
};

/// Null for a kernel that the tables lack.
const Signature* signature_of(std::string_view symbol);

/// Whether it only prepares for another kernel of its call, as each `set_up` and `clear` does.
bool only_prepares(const Signature& signature);

void place_scratch(LibraryKernel& kernel, std::span<const std::size_t> parameter_bytes);

}  // namespace cubscope
