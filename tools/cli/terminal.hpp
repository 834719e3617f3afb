#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string_view>
#include <utility>

// All that the commands print. A failed write throws nothing, so that a command's files are still
// written; `output_was_lost` tells of it at the end.

namespace cubscope::terminal {

/// Makes a closed pipe or a limit on files' size a failed write, and not the end of the process.
void survive_failed_writes();

/// For what other programs read, such as flags and JSON.
void print_verbatim(std::string_view text);

/// Leaves out the control characters of users' text.
void print_to(std::FILE* stream, std::string_view text);

template <class... Arguments>
void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  print_to(stdout, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void print_error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  print_to(stderr, fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Flushes the standard output.
bool output_was_lost();

}  // namespace cubscope::terminal
