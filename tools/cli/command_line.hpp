#pragma once

namespace cubscope {

/// The whole command line, over the cases that are linked in. Returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace cubscope
