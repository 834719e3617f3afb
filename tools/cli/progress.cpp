#include "tools/cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cstdio>

namespace cubscope {

void Progress::show(const std::string& line) const {
  if (on_terminal_) {
    winsize size{};
    const bool has_size = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0;
    // A line that wrapped could not be overwritten.
    std::fputs(("\r\x1b[K" + line.substr(0, (has_size ? size.ws_col : 80U) - 1)).c_str(), stderr);
  }
}

void Progress::show_bar(double share, const std::string& words) const {
  constexpr int width = 20;
  const auto filled = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * width);
  show(fmt::format("[{:<{}}] {}", std::string(filled, '#'), width, words));
}

}  // namespace cubscope
