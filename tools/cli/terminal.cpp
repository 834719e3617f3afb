#include "tools/cli/terminal.hpp"

#include <algorithm>
#include <csignal>
#include <string>

#include "bench/run/interrupts.hpp"
#include "reports/document/escape.hpp"

namespace cubscope::terminal {

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    // The programs that this one starts would inherit SIG_IGN, but not a handler.
    if (has_default_action(signal)) {
      std::signal(signal, [](int /*signal*/) {});
    }
  }
}

void print_verbatim(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void print_to(std::FILE* stream, std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    safe.append(printable(text.substr(0, end))).append(text.substr(end, 1));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  std::fwrite(safe.data(), 1, safe.size(), stream);
}

bool output_was_lost() { return std::fflush(stdout) != 0 || std::ferror(stdout) != 0; }

}  // namespace cubscope::terminal
