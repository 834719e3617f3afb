#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/code_place.hpp"

// Which function of PyTorch or CuPy a launch is part of, and which line of Python called it.

namespace cubscope {

struct SourceFrame;

struct FrameworkCall {
  /// Those of PyTorch's that cubscope has too.
  enum class Operator : std::uint8_t { other, sort, topk };

  std::string function;  ///< "torch.quantile", "cupy.sort"; empty if the frames do not say.
  Operator within = Operator::other;
  bool can_be_rerouted = false;  ///< It is an overload that `cubscope.torch.enable()` takes.
  bool is_backward = false;
  /// The user's frames from the innermost, or else the one that has the call.
  std::vector<CodePlace> lines;
  /// Where the call is written, if that is in a package.
  std::optional<CodePlace> in_package;
};

/// Both kinds of frame start with the innermost.
FrameworkCall framework_call_of(std::span<const SourceFrame> native,
                                std::span<const CodePlace> python);

}  // namespace cubscope
