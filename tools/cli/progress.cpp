#include "tools/cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace cubscope {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::show(std::size_t done, std::size_t total, const std::string& current,
                    const std::string& stage) const {
  if (on_terminal_) {
    // A line that wrapped could not be overwritten.
    const std::string line = fmt::format("[{}/{}{}] {}", done + 1, total, stage, current);
    std::fputs((erase_line + line.substr(0, terminal_columns() - 1)).c_str(), stderr);
  }
}

void Progress::clear() const {
  if (on_terminal_) {
    std::fputs(erase_line, stderr);
  }
}

}  // namespace cubscope
