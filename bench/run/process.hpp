#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/run/interrupts.hpp"
#include "bench/timing/stopwatch.hpp"

namespace cubscope {

/// For a forked helper, so that a signal sent by name, as pkill sends it, does not take it for
/// cubscope. The title is cut to the length of the command line.
void set_process_title(const std::string& title);

/// A child process. It is killed if this object or this process goes first.
class Process {
 public:
  using Send = std::function<void(std::string_view)>;

  struct Ending {
    std::optional<int> status;
    std::optional<int> signal;

    /// "exited with status 3"
    [[nodiscard]] std::string describe() const;
  };

  /// Forks a worker, which sends lines of text to its parent. It can use CUDA only if the parent
  /// has not, since CUDA does not survive a fork.
  explicit Process(const std::function<void(const Send&)>& body);

  /// A background job yields the processor to all else, gets no signal from the terminal, and
  /// writes its errors to its output too. What it has started is killed with it. A quiet one only
  /// writes its errors so.
  enum class Job : std::uint8_t { foreground, quiet, background };

  /// Starts a program, without a shell. `variables` are added to the environment. Its streams are
  /// this process's, except that its standard output replaces the file `output`, if given. Throws
  /// `UsageError` if it cannot be started.
  Process(std::vector<std::string> command, const std::map<std::string, std::string>& variables,
          const std::string& output = {}, Job job = Job::foreground);

  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  enum class Event : std::uint8_t { lines, ended, timed_out, interrupted };
  struct News {
    Event event;
    std::vector<std::string> lines;
  };

  /// Waits until a worker has sent whole lines, and returns all of them, or until something else
  /// happens.
  News receive(Seconds timeout, const Interrupts& interrupts) {
    return receive(timeout, interrupts.descriptor());
  }
  News receive(Seconds timeout) { return receive(timeout, -1); }

  /// Nothing if it is still running after `timeout`.
  std::optional<Ending> wait(Seconds timeout);
  void send(int signal) const;
  /// 0 once it has ended.
  [[nodiscard]] pid_t id() const { return id_; }

  /// Kills it if need be.
  Ending end();

 private:
  News receive(Seconds timeout, int interrupts);
  /// False at the end of the stream.
  bool read_available();

  FileDescriptor pipe_;
  pid_t id_ = 0;
  Job job_ = Job::foreground;
  std::string unread_;
};

}  // namespace cubscope
