#include "bench/run/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <system_error>
#include <utility>

namespace cubscope {
namespace {

template <class Result>
Result check_system(Result result, const char* action) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category(), action);
  }
  return result;
}

void write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, text.data(), text.size()));
    text.remove_prefix(static_cast<std::size_t>(check_system(written, "writing to the parent")));
  }
}

[[noreturn]] void run_child(pid_t parent, int pipe,
                            const std::function<void(const ChildProcess::Send&)>& body) noexcept {
  // The second test covers a parent that died before the request took effect.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
    _exit(EXIT_FAILURE);
  }
  try {
    body([pipe](std::string_view text) { write_all(pipe, text); });
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cubscope: worker: %s\n", error.what());
    _exit(EXIT_FAILURE);
  }
  // Profilers write their reports from exit handlers.
  std::exit(EXIT_SUCCESS);
}

std::vector<std::string> take_lines(std::string& text) {
  std::vector<std::string> lines;
  std::size_t begin = 0;
  for (std::size_t end = 0; (end = text.find('\n', begin)) != std::string::npos; begin = end + 1) {
    lines.push_back(text.substr(begin, end - begin));
  }
  text.erase(0, begin);
  return lines;
}

}  // namespace

void FileDescriptor::reset(int descriptor) {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
  descriptor_ = descriptor;
}

Interrupts::Interrupts() {
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Blocking a signal would undo nohup's ignoring it.
  if (struct sigaction hangup{};
      sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
    sigaddset(&signals, SIGHUP);
  }
  descriptor_.reset(check_system(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC), "signalfd"));
  check_system(sigprocmask(SIG_BLOCK, &signals, &previous_mask_), "blocking signals");
}

Interrupts::~Interrupts() { sigprocmask(SIG_SETMASK, &previous_mask_, nullptr); }

std::optional<int> Interrupts::take() const {
  signalfd_siginfo signal{};
  if (read(descriptor_.get(), &signal, sizeof(signal)) != sizeof(signal)) {
    return std::nullopt;
  }
  return static_cast<int>(signal.ssi_signo);
}

ChildProcess::ChildProcess(const std::function<void(const Send&)>& body) {
  std::array<int, 2> ends{};
  check_system(pipe2(ends.data(), O_CLOEXEC), "making a pipe");
  pipe_.reset(ends[0]);
  const FileDescriptor write_end(ends[1]);
  check_system(fcntl(pipe_.get(), F_SETFL, O_NONBLOCK), "setting up a pipe");

  // Otherwise both processes would write what is buffered.
  std::fflush(nullptr);
  const pid_t parent = getpid();
  id_ = check_system(fork(), "starting a worker");
  if (id_ == 0) {
    run_child(parent, write_end.get(), body);
  }
}

ChildProcess::~ChildProcess() {
  if (id_ != 0) {
    kill(id_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
  }
}

bool ChildProcess::read_available() {
  std::array<char, 1 << 16> buffer{};
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(pipe_.get(), buffer.data(), buffer.size()));
    if (count == 0 || (count < 0 && errno == EAGAIN)) {
      return count != 0;
    }
    unread_.append(buffer.data(), static_cast<std::size_t>(check_system(count, "reading a pipe")));
  }
}

ChildProcess::News ChildProcess::wait(Seconds timeout, const Interrupts& interrupts) {
  const Stopwatch stopwatch;
  std::array<pollfd, 2> sources{{{pipe_.get(), POLLIN, 0}, {interrupts.descriptor(), POLLIN, 0}}};
  for (;;) {
    const double milliseconds = std::ceil((timeout - stopwatch.elapsed()).count() * 1e3);
    if (milliseconds <= 0) {
      return {Event::timed_out};
    }
    check_system(
        TEMP_FAILURE_RETRY(poll(sources.data(), sources.size(), static_cast<int>(milliseconds))),
        "waiting for a worker");
    const bool open = read_available();
    std::vector<std::string> lines = take_lines(unread_);
    if (sources[1].revents != 0) {
      return {Event::interrupted, std::move(lines)};
    }
    if (!lines.empty()) {
      return {Event::lines, std::move(lines)};
    }
    if (!open) {
      return {Event::ended};
    }
  }
}

std::string ChildProcess::end() {
  // A process that is already exiting keeps its own status.
  const pid_t id = std::exchange(id_, 0);
  kill(id, SIGKILL);
  int status = 0;
  check_system(TEMP_FAILURE_RETRY(waitpid(id, &status, 0)), "waiting for a worker");
  if (WIFEXITED(status)) {
    return fmt::format("exited with status {}", WEXITSTATUS(status));
  }
  return fmt::format("died of signal {} ({}){}", WTERMSIG(status), strsignal(WTERMSIG(status)),
                     WTERMSIG(status) == SIGKILL ? ", as when the host runs out of memory" : "");
}

}  // namespace cubscope
