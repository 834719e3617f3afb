#include "bench/run/interrupts.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

namespace cubscope {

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

}  // namespace cubscope
