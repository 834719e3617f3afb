#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/code_place.hpp"
#include "probe/framework_call.hpp"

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

bool is_python_module(const std::string& path);

/// False for the code of CCCL, of CUDA and of the checker, and for what has no name.
bool is_users(const SourceFrame& frame);

CodePlace place_of(const SourceFrame& frame);

struct Attribution {
  CodePlace place;
  std::vector<CodePlace> callers;
  std::string api;  ///< Empty if the frames do not say.
  /// The same for the stacks within one call of Thrust in the source. Empty outside Thrust.
  std::string thrust_call;
  /// The outermost of Thrust's functions, which may be a step of the one that was inlined.
  std::string thrust_function;
  /// Thrust ran for a container, or between the host and the device, so no policy can be given.
  bool bars_policy = false;
  /// The call is in the compiled code of a Python package or of PyTorch, which is not the user's.
  bool is_in_package = false;
  FrameworkCall framework;  ///< Only for such a call.
};

/// Both kinds of frame start with the innermost. A call in a package is put at its line of Python.
Attribution attribute(const std::vector<SourceFrame>& frames,
                      std::span<const CodePlace> python = {});

}  // namespace cubscope
