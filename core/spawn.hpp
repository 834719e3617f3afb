#pragma once

#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

namespace cubscope {

/// Where a program's streams go; -1 leaves it this process's.
struct Redirections {
  int output = -1;
  int errors = -1;
};

/// Starts a program without a shell, and with no signal blocked. Throws `std::system_error`.
inline pid_t spawn(std::vector<std::string> command, std::vector<std::string> environment,
                   Redirections streams) {
  const auto check = [&](int error) {
    if (error != 0) {
      throw std::system_error(error, std::generic_category(), "cannot run '" + command[0] + "'");
    }
  };
  const auto null_terminated = [](std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
  };

  posix_spawn_file_actions_t actions{};
  check(posix_spawn_file_actions_init(&actions));
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)>
      own_actions(&actions, posix_spawn_file_actions_destroy);
  for (const auto& [from, to] :
       {std::pair(streams.output, STDOUT_FILENO), {streams.errors, STDERR_FILENO}}) {
    if (from >= 0) {
      check(posix_spawn_file_actions_adddup2(&actions, from, to));
    }
  }

  posix_spawnattr_t attributes{};
  check(posix_spawnattr_init(&attributes));
  const std::unique_ptr<posix_spawnattr_t, int (*)(posix_spawnattr_t*)> own_attributes(
      &attributes, posix_spawnattr_destroy);
  sigset_t none{};
  sigemptyset(&none);
  check(posix_spawnattr_setsigmask(&attributes, &none));
  check(posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK));

  pid_t id = 0;
  check(posix_spawnp(&id, command[0].c_str(), &actions, &attributes,
                     null_terminated(command).data(), null_terminated(environment).data()));
  return id;
}

}  // namespace cubscope
