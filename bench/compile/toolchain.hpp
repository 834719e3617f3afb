#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/compile/cache.hpp"
#include "bench/run/process.hpp"

// The nvcc and the headers that variants are compiled with on demand.

namespace cubscope {

struct Toolchain {
  std::string nvcc;
  std::vector<std::filesystem::path> includes;
  std::filesystem::path cache;
  int cub_version = 0;  ///< As `CUB_VERSION` counts.
  /// Changes with the compilers' versions, their flags in the environment, and any header.
  std::string identity;

  /// "3.5.0"
  [[nodiscard]] std::string cub() const;
};

/// With the CCCL in `cccl`, a prefix or a checkout; else with the build's; else with nvcc's own.
/// `own_headers` holds `kernels/`. Throws `UsageError`, which says what is missing.
Toolchain find_toolchain(const std::optional<std::filesystem::path>& cccl,
                         const std::filesystem::path& own_headers);

/// One run of nvcc on a source, in the background. It is killed if this object goes first.
class NvccRun {
 public:
  /// `extension` is the source's, which tells nvcc its language.
  NvccRun(const Toolchain& toolchain, const std::string& source, const char* extension,
          std::vector<std::string> flags);

  /// Whether it succeeded; nothing if it is still running after `timeout`.
  std::optional<bool> wait(Seconds timeout);

  [[nodiscard]] std::filesystem::path output() const { return folder_.path() / "output"; }
  [[nodiscard]] std::string log() const;
  /// The first line of the log that names an error.
  [[nodiscard]] std::string error() const;

  /// Waits, and returns the output. Throws `UsageError` with the error.
  std::string text();

 private:
  JobFolder folder_;
  std::optional<Process> process_;
  std::optional<Process::Ending> ending_;
};

}  // namespace cubscope
