#include "probe/sites/tool_output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "core/file_descriptor.hpp"

namespace cubscope {
namespace {

pid_t start_tool(std::vector<std::string>& command, int output) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  std::string locale = "LC_ALL=C";
  const std::array<char*, 2> environment{locale.data()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t tool = 0;
  const int error =
      posix_spawnp(&tool, words[0], &actions, nullptr, words.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  }
  return tool;
}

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

std::string output_of(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "making a pipe");
  }
  const FileDescriptor input(ends[0]);
  FileDescriptor output(ends[1]);
  const pid_t tool = start_tool(command, output.get());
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
