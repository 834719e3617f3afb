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

/// While one lives, SIGINT, SIGTERM and SIGHUP wait to be asked for instead of ending the process.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  /// The number of a signal that has come, which is then no longer pending.
  [[nodiscard]] std::optional<int> take() const;
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

 private:
  sigset_t previous_mask_{};
  FileDescriptor descriptor_;
};

}  // namespace cubscope
