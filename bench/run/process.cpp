#include "bench/run/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <fstream>
#include <iterator>
#include <system_error>
#include <thread>
#include <utility>

#include "core/usage_error.hpp"

// Child processes, whether forked workers or other programs: starting, reading and ending them.

namespace cubscope {
namespace {

void write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, text.data(), text.size()));
    text.remove_prefix(static_cast<std::size_t>(check_system(written, "writing to the parent")));
  }
}

[[noreturn]] void run_child(pid_t parent, int pipe,
                            const std::function<void(const Process::Send&)>& body) noexcept {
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

/// Makes a forked child the program, or else sends the cause of the failure.
[[noreturn]] void become(std::vector<std::string>& command,
                         const std::map<std::string, std::string>& variables,
                         const std::string& output, Process::Job job, const Process::Send& send) {
  try {
    for (const auto& [name, value] : variables) {
      check_system(setenv(name.c_str(), value.c_str(), 1), "setenv");
    }
    if (!output.empty()) {
      const FileDescriptor file(check_system(creat(output.c_str(), S_IRUSR | S_IWUSR), "creat"));
      check_system(dup2(file.get(), STDOUT_FILENO), "dup2");
    }
    if (job == Process::Job::background) {
      constexpr int lowest_priority = 19;
      check_system(setpgid(0, 0), "setpgid");
      check_system(setpriority(PRIO_PROCESS, 0, lowest_priority), "setpriority");
    }
    if (job != Process::Job::foreground) {
      check_system(dup2(STDOUT_FILENO, STDERR_FILENO), "dup2");
    }
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    const sigset_t signals = all_signals();
    check_system(sigprocmask(SIG_UNBLOCK, &signals, nullptr), "sigprocmask");
    check_system(execvp(words.front(), words.data()), "execvp");
  } catch (const std::system_error& error) {
    send(error.code().message() + '\n');
  }
  _exit(EXIT_FAILURE);
}

Process::Ending ending_of(int status) {
  return WIFEXITED(status) ? Process::Ending{.status = WEXITSTATUS(status)}
                           : Process::Ending{.signal = WTERMSIG(status)};
}

}  // namespace

std::string Process::Ending::describe() const {
  return signal ? fmt::format("died of signal {} ({})", *signal, strsignal(*signal))
                : fmt::format("exited with status {}", status.value_or(0));
}

void set_process_title(const std::string& title) {
  std::ifstream command_line("/proc/self/cmdline");
  const auto room = static_cast<std::size_t>(
      std::distance(std::istreambuf_iterator(command_line), std::istreambuf_iterator<char>()));
  // The kernel shows the memory of the arguments, of which this is the first.
  if (room != 0) {
    std::fill_n(program_invocation_name, room, '\0');
    title.copy(program_invocation_name, room - 1);
  }
  check_system(prctl(PR_SET_NAME, title.substr(0, title.find(' ')).c_str()), "naming a process");
  // Hides the executable's name, by which pidof goes.
  check_system(prctl(PR_SET_DUMPABLE, 0), "naming a process");
}

Process::Process(std::vector<std::string> command,
                 const std::map<std::string, std::string>& variables, const std::string& output,
                 Job job)
    : Process([&](const Send& send) { become(command, variables, output, job, send); }) {
  job_ = job;
  // The pipe closes once the program has taken the child's place.
  if (const News news = receive(std::chrono::hours(1)); !news.lines.empty()) {
    throw UsageError(fmt::format("cannot run '{}': {}", command.front(), news.lines.front()));
  }
}

std::optional<Process::Ending> Process::wait(Seconds timeout) {
  for (const Stopwatch stopwatch;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    int status = 0;
    const pid_t ended = waitpid(id_, &status, WNOHANG);
    if (ended < 0) {
      throw std::system_error(errno, std::generic_category(), "waiting for a program");
    }
    if (ended != 0) {
      id_ = 0;
      return ending_of(status);
    }
    if (stopwatch.elapsed() >= timeout) {
      return std::nullopt;
    }
  }
}

void Process::send(int signal) const {
  if (id_ != 0) {
    kill(id_, signal);
  }
}

Process::Process(const std::function<void(const Send&)>& body) {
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

Process::~Process() {
  // One that was reaped with the orphans no longer has that id.
  if (id_ != 0 && waitpid(id_, nullptr, WNOHANG) == 0) {
    kill(job_ == Job::background ? -id_ : id_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
  }
}

bool Process::read_available() {
  std::array<char, 1 << 16> buffer{};
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(pipe_.get(), buffer.data(), buffer.size()));
    if (count == 0 || (count < 0 && errno == EAGAIN)) {
      return count != 0;
    }
    unread_.append(buffer.data(), static_cast<std::size_t>(check_system(count, "reading a pipe")));
  }
}

Process::News Process::receive(Seconds timeout, int interrupts) {
  const Stopwatch stopwatch;
  std::array<pollfd, 2> sources{{{pipe_.get(), POLLIN, 0}, {interrupts, POLLIN, 0}}};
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

Process::Ending Process::end() {
  // A process that is already exiting keeps its own status.
  const pid_t id = std::exchange(id_, 0);
  kill(id, SIGKILL);
  int status = 0;
  check_system(TEMP_FAILURE_RETRY(waitpid(id, &status, 0)), "waiting for a worker");
  return ending_of(status);
}

}  // namespace cubscope
