#pragma once

#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/timing/stopwatch.hpp"

namespace cubscope {

class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor() { reset(); }

  [[nodiscard]] int get() const { return descriptor_; }
  void reset(int descriptor = -1);

 private:
  int descriptor_;
};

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

/// A forked process that sends lines of text to its parent. It dies with its parent or with this
/// object. The parent must not have initialised CUDA, which does not survive a fork.
class ChildProcess {
 public:
  using Send = std::function<void(std::string_view)>;

  explicit ChildProcess(const std::function<void(const Send&)>& body);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  enum class Event : std::uint8_t { lines, ended, timed_out, interrupted };
  struct News {
    Event event;
    std::vector<std::string> lines;
  };

  /// Waits until there are whole lines, and returns all of them, or until something else happens.
  News wait(Seconds timeout, const Interrupts& interrupts);

  /// Kills it if need be and says how it ended, such as "exited with status 3".
  std::string end();

 private:
  /// False at the end of the stream.
  bool read_available();

  FileDescriptor pipe_;
  pid_t id_ = 0;
  std::string unread_;
};

}  // namespace cubscope
