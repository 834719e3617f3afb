#include "tools/cli/signal_relay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <thread>
#include <utility>

// Passes on to a user's program the signals that came to cubscope alone.

namespace cubscope {
namespace {

/// Some senders, such as timeout and Slurm, signal this process first and then the others.
constexpr std::chrono::milliseconds time_to_reach_all{50};

/// The highest signal is taken last, so all before it are in the answer.
int question() { return SIGRTMAX; }

/// It bears the program's command line, so that `pkill -f` finds both or neither.
[[noreturn]] void act_as_witness(const std::vector<std::string>& command,
                                 const Process::Send& send) {
  set_process_title(fmt::format("witness of {}", fmt::join(command, " ")));
  const sigset_t signals = all_signals();
  for (std::string seen;;) {
    siginfo_t signal{};
    check_system(TEMP_FAILURE_RETRY(sigwaitinfo(&signals, &signal)), "waiting for a signal");
    if (signal.si_signo == question() && signal.si_pid == getppid()) {
      send(std::exchange(seen, {}) + '\n');
    } else {
      seen += fmt::format("{} ", signal.si_signo);
    }
  }
}

bool is_stop(int signal) { return signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU; }

/// By the signal itself, so that the shell reports it, and it has no effect where it is ignored.
void stop_by(int signal) {
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, signal);
  check_system(raise(signal), "stopping");
  check_system(sigprocmask(SIG_UNBLOCK, &only, nullptr), "stopping");
  check_system(sigprocmask(SIG_BLOCK, &only, nullptr), "stopping");
}

}  // namespace

SignalRelay::SignalRelay(const std::vector<std::string>& command)
    : blocked_(all_signals()),
      witness_([&](const Process::Send& send) { act_as_witness(command, send); }) {
  // What came before the program's start did not reach it.
  ask_witness();
}

void SignalRelay::collect() {
  const sigset_t signals = all_signals();
  const timespec no_wait{};
  for (siginfo_t signal{}; sigtimedwait(&signals, &signal, &no_wait) > 0;) {
    // A failed write of our own raises SIGPIPE in our name.
    if (signal.si_signo != SIGCHLD && signal.si_pid != getpid()) {
      waiting_.push_back(signal.si_signo);
      received_.insert(signal.si_signo);
    }
  }
}

std::set<int> SignalRelay::ask_witness() {
  witness_.send(question());
  std::istringstream answer(fmt::to_string(fmt::join(witness_.receive(Seconds(2)).lines, " ")));
  return {std::istream_iterator<int>(answer), {}};
}

void SignalRelay::pass_on(const Process& program) {
  collect();
  if (waiting_.empty()) {
    return;
  }
  std::this_thread::sleep_for(time_to_reach_all);
  collect();
  std::vector<int> signals = std::exchange(waiting_, {});
  const std::set<int> to_group = ask_witness();
  // The answer also covers those that came while it was awaited.
  collect();
  const auto later = std::ranges::stable_partition(
      waiting_, [&](int signal) { return !to_group.contains(signal); });
  signals.insert(signals.end(), later.begin(), later.end());
  waiting_.erase(later.begin(), later.end());

  // A program such as timeout moves to a group of its own.
  const bool is_in_group = getpgid(program.id()) == getpgrp();
  std::set<int> passed;
  int stop = 0;
  for (const int signal : signals) {
    if (!to_group.contains(signal) || (!is_in_group && passed.insert(signal).second)) {
      program.send(signal);
    }
    if (is_stop(signal)) {
      stop = signal;
    } else if (signal == SIGCONT) {
      stop = 0;
    }
  }
  if (stop != 0 && std::ranges::count(waiting_, SIGCONT) == 0) {
    stop_by(stop);
  }
}

}  // namespace cubscope
