#include "tools/subprocess.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>
#include <system_error>
#include <thread>

#include "core/usage_error.hpp"

namespace cubscope {
namespace {

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> settings;
  for (char* const* setting = environ; *setting != nullptr; ++setting) {
    if (!variables.contains(std::string(*setting, std::strcspn(*setting, "=")))) {
      settings.emplace_back(*setting);
    }
  }
  for (const auto& [name, value] : variables) {
    settings.push_back(fmt::format("{}={}", name, value));
  }
  return settings;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

TemporaryFile::TemporaryFile()
    : path_(absolute(std::filesystem::temp_directory_path()) / "cubscope-XXXXXX") {
  if (const FileDescriptor file(mkstemp(path_.data())); file.get() < 0) {
    throw std::system_error(errno, std::generic_category(), "making " + path_);
  }
}

TemporaryFile::~TemporaryFile() { unlink(path_.c_str()); }

std::string TemporaryFile::read() const {
  std::ostringstream text;
  text << std::ifstream(path_).rdbuf();
  return text.str();
}

std::string Subprocess::Ending::describe() const {
  return signal ? fmt::format("died of signal {} ({})", *signal, strsignal(*signal))
                : fmt::format("exited with status {}", status.value_or(0));
}

Subprocess::Subprocess(std::vector<std::string> command,
                       const std::map<std::string, std::string>& variables,
                       const TemporaryFile* output) {
  const auto check = [&](int error) {
    if (error != 0) {
      throw UsageError(fmt::format("cannot run '{}': {}", command.front(), std::strerror(error)));
    }
  };
  posix_spawn_file_actions_t actions{};
  check(posix_spawn_file_actions_init(&actions));
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)>
      own_actions(&actions, posix_spawn_file_actions_destroy);
  if (output != nullptr) {
    check(posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output->path().c_str(),
                                           O_WRONLY, 0));
  }

  // It would inherit the signals that `Interrupts` blocks.
  posix_spawnattr_t attributes{};
  check(posix_spawnattr_init(&attributes));
  const std::unique_ptr<posix_spawnattr_t, int (*)(posix_spawnattr_t*)> own_attributes(
      &attributes, posix_spawnattr_destroy);
  sigset_t none{};
  sigemptyset(&none);
  check(posix_spawnattr_setsigmask(&attributes, &none));
  check(posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK));

  std::vector<std::string> environment = environment_with(variables);
  std::fflush(nullptr);
  check(posix_spawnp(&id_, command.front().c_str(), &actions, &attributes,
                     null_terminated(command).data(), null_terminated(environment).data()));
}

Subprocess::~Subprocess() {
  if (id_ != 0) {
    kill(id_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
  }
}

std::optional<Subprocess::Ending> Subprocess::wait(Seconds timeout) {
  for (const Stopwatch stopwatch; stopwatch.elapsed() < timeout;) {
    int status = 0;
    const pid_t ended = waitpid(id_, &status, WNOHANG);
    if (ended < 0) {
      throw std::system_error(errno, std::generic_category(), "waiting for a program");
    }
    if (ended != 0) {
      id_ = 0;
      return WIFEXITED(status) ? Ending{.status = WEXITSTATUS(status)}
                               : Ending{.signal = WTERMSIG(status)};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return std::nullopt;
}

void Subprocess::send(int signal) const { kill(id_, signal); }

}  // namespace cubscope
