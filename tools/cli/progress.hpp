#pragma once

#include <unistd.h>

#include <string>

namespace cubscope {

/// One line on standard error that overwrites itself. It shows only on a terminal.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(const std::string& line) const;
  /// `share` is from 0 to 1.
  void show_bar(double share, const std::string& words) const;
  void clear() const { show(""); }

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace cubscope
