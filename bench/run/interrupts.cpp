#include "bench/run/interrupts.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

namespace cubscope {
namespace {

sigset_t interrupting_signals() {
  sigset_t signals{};
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU}) {
    // Blocking a signal would undo nohup's ignoring it.
    if (has_default_action(signal)) {
      sigaddset(&signals, signal);
    }
  }
  return signals;
}

}  // namespace

bool has_default_action(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL;
}

BlockedSignals::BlockedSignals(const sigset_t& signals) {
  check_system(sigprocmask(SIG_BLOCK, &signals, &previous_mask_), "blocking signals");
}

BlockedSignals::~BlockedSignals() { sigprocmask(SIG_SETMASK, &previous_mask_, nullptr); }

sigset_t all_signals() {
  sigset_t signals{};
  sigfillset(&signals);
  return signals;
}

Interrupts::Interrupts() : blocked_(interrupting_signals()) {
  const sigset_t signals = interrupting_signals();
  descriptor_.reset(check_system(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC), "signalfd"));
}

std::optional<int> Interrupts::take() const {
  signalfd_siginfo signal{};
  if (read(descriptor_.get(), &signal, sizeof(signal)) != sizeof(signal)) {
    return std::nullopt;
  }
  return static_cast<int>(signal.ssi_signo);
}

}  // namespace cubscope
