#pragma once

#include <cerrno>
#include <csignal>
#include <optional>
#include <system_error>

#include "core/file_descriptor.hpp"

namespace cubscope {

template <class Result>
Result check_system(Result result, const char* action) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category(), action);
  }
  return result;
}

/// False if it is ignored or handled.
bool has_default_action(int signal);

sigset_t all_signals();

/// Blocks them while it lives.
class BlockedSignals {
 public:
  explicit BlockedSignals(const sigset_t& signals);
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals();

 private:
  sigset_t previous_mask_{};
};

/// While one lives, the signals that a terminal or a scheduler sends wait to be asked for instead
/// of ending the process.
class Interrupts {
 public:
  Interrupts();

  /// The number of a signal that has come, which is then no longer pending.
  [[nodiscard]] std::optional<int> take() const;
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

 private:
  BlockedSignals blocked_;
  FileDescriptor descriptor_;
};

}  // namespace cubscope
