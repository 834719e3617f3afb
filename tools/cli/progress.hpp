#pragma once

#include <cstddef>
#include <string>

namespace cubscope {

/// One line on standard error that overwrites itself. It shows only on a terminal.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(std::size_t done, std::size_t total, const std::string& current,
            const std::string& stage = {}) const;
  void clear() const;

 private:
  bool on_terminal_;
};

}  // namespace cubscope
