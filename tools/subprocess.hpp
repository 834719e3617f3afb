#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/run/child_process.hpp"

namespace cubscope {

/// An empty file that goes with this object.
class TemporaryFile {
 public:
  TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string read() const;

 private:
  std::string path_;
};

/// Another program, started without a shell. It is killed if this object goes first.
class Subprocess {
 public:
  struct Ending {
    std::optional<int> status;
    std::optional<int> signal;

    /// "exited with status 3"
    [[nodiscard]] std::string describe() const;
  };

  /// `variables` are added to the environment. Its streams are this process's, except that its
  /// standard output goes to `output`, if given. Throws `UsageError` if it cannot be started.
  Subprocess(std::vector<std::string> command, const std::map<std::string, std::string>& variables,
             const TemporaryFile* output = nullptr);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  /// Nothing if it is still running after `timeout`.
  std::optional<Ending> wait(Seconds timeout);
  void send(int signal) const;

 private:
  pid_t id_ = 0;
};

}  // namespace cubscope
