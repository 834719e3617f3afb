#pragma once

#include <string>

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

}  // namespace cubscope
