#pragma once

#include <sys/prctl.h>
#include <sys/types.h>
#include <sys/wait.h>

#include "bench/run/interrupts.hpp"

namespace cubscope {

/// Makes this process the parent of all that its children leave running.
inline void adopt_orphans() {
  check_system(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopting a program's processes");
}

/// Takes away the children that have ended, as init would, except `own`, which its owner waits for.
/// True if any child is left.
inline bool reap_orphans(pid_t own = 0) {
  for (;;) {
    siginfo_t ended{};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) {
      return false;
    }
    if (ended.si_pid == 0 || ended.si_pid == own) {
      return true;
    }
    waitpid(ended.si_pid, nullptr, 0);
  }
}

}  // namespace cubscope
