#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/code_place.hpp"

// The calling thread's frames of Python. They are read where CPython keeps them, without the GIL:
// taking that would wait for other threads, and could deadlock. Only its own thread changes a
// thread's frames, and that is busy here.

namespace cubscope {

/// False for packages, the standard library, and code that PyTorch generates.
bool is_users_python(std::string_view file);

/// The frames in what `PythonStacks::current` gave, from the innermost.
std::vector<CodePlace> python_frames_of(std::string_view stack);

/// It takes no lock.
class PythonStacks {
 public:
  /// Looks for an interpreter in this process.
  PythonStacks();

  /// The innermost frames and the user's, as text that lives as long as this does, and is the same
  /// object for the same lines. Empty if the thread has none, or they cannot be read.
  const std::string& current();

  /// As `sys.executable`. Empty if there is no Python, or another program embeds it.
  [[nodiscard]] const std::string& interpreter() const { return interpreter_; }
  /// The version of a Python whose frames cannot be read, or else empty.
  [[nodiscard]] const std::string& unknown_version() const { return unknown_version_; }

  struct Layout;

 private:
  struct Frame {
    const std::byte* code;
    int instruction;  ///< In bytes.
  };

  void find_frames();
  [[nodiscard]] std::uint64_t hash_frames() const;
  [[nodiscard]] std::string describe_frames() const;
  [[nodiscard]] std::string text_of(const std::byte* string) const;

  const Layout* layout_ = nullptr;
  std::string interpreter_;
  std::string unknown_version_;

  // CPython's own, of which none needs the GIL.
  const std::byte* code_type_ = nullptr;
  int (*is_initialized_)() = nullptr;
  const std::byte* (*thread_state_)() = nullptr;
  int (*line_at_)(const std::byte*, int) = nullptr;
  char32_t (*letter_at_)(const std::byte*, std::ptrdiff_t) = nullptr;

  std::vector<Frame> frames_;
  std::unordered_map<std::uint64_t, const std::string*> by_hash_;
  std::set<std::string> stacks_{""};
};

}  // namespace cubscope
