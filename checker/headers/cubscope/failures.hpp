#pragma once

#include <cstdio>
#include <cstdlib>

namespace cubscope::checked {

/// For when the checker cannot start.
/// Under `cubscope check`, the cause goes into a file that the command reads at the end.
inline void report_failure(const char* cause) {
  std::fprintf(stderr, "cubscope: this program runs unchecked: %s\n", cause);
  const char* path = std::getenv("CUBSCOPE_FAILURES");
  if (std::FILE* file = path != nullptr ? std::fopen(path, "ae") : nullptr) {
    std::fprintf(file, "%s\n", cause);
    std::fclose(file);
  }
}

}  // namespace cubscope::checked
