#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/code_place.hpp"

// Tells users' frames from those of CCCL and CUDA, and so finds whose call a stack is.

namespace cubscope {

struct SourceFrame {
  std::string symbol;  ///< Mangled, or else as debug information names it. Empty if unknown.
  std::string file;
  int line = 0;
  std::string module;
  std::uint64_t address = 0;
};

/// CUDA's libraries, the C and C++ libraries, Python, and the probe.
bool is_system_module(const std::string& path);

struct Attribution {
  CodePlace place;
  std::vector<CodePlace> callers;
  std::string api;  ///< Empty if the frames do not say.
  /// The same for the stacks within one call of Thrust in the source. Empty outside Thrust.
  std::string thrust_call;
};

/// `frames` start with the innermost.
Attribution attribute(const std::vector<SourceFrame>& frames);

}  // namespace cubscope
