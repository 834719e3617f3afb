#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <cstdlib>

namespace cubscope {

/// Runs `handler` at exit, but not in the child of a fork: that has its parent's handlers, and
/// neither its GPU nor the threads that hold its locks. A child may ask again for itself.
template <class Handler>
void at_exit_of_this_process(Handler /*handler*/) {
  static pid_t owner = 0;
  if (owner == 0) {
    std::atexit([] { getpid() == owner ? Handler()() : void(); });
  }
  owner = getpid();
}

}  // namespace cubscope
