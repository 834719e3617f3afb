#include "probe/tool_output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "core/file_descriptor.hpp"
#include "core/spawn.hpp"

namespace cubscope {
namespace {

/// False if the other end falls silent.
bool read_to_the_end(int input, std::string& text) {
  constexpr int minute_ms = 60'000;
  std::array<char, 1 << 14> chunk{};
  for (pollfd waiting{input, POLLIN, 0}; poll(&waiting, 1, minute_ms) != 0;) {
    const ssize_t count = read(input, chunk.data(), chunk.size());
    if (count > 0) {
      text.append(chunk.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string output_of(const std::vector<std::string>& command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "making a pipe");
  }
  const FileDescriptor input(ends[0]);
  FileDescriptor output(ends[1]);
  const FileDescriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  const pid_t tool = spawn(command, {"LC_ALL=C"}, {output.get(), nowhere.get()});
  output.reset();
  std::string text;
  const bool has_ended = read_to_the_end(input.get(), text);
  if (!has_ended) {
    kill(tool, SIGKILL);
  }
  waitpid(tool, nullptr, 0);
  if (!has_ended) {
    throw std::runtime_error(command[0] + " took over a minute");
  }
  return text;
}

}  // namespace cubscope
