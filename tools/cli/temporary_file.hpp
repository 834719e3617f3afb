#pragma once

#include <optional>
#include <string>

#include "bench/run/process.hpp"

namespace cubscope {

/// An empty folder that only its owner can read. It goes with this object, and all that is in it,
/// even if this process is killed.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::optional<Process> cleaner_;
};

/// An empty file in such a folder.
class TemporaryFile {
 public:
  TemporaryFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string read() const;

 private:
  TemporaryFolder folder_;
  std::string path_;
};

}  // namespace cubscope
