#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bench/compile/toolchain.hpp"

// Compiles variants into shared libraries, in the background. It starts no thread, so the process
// may still fork its workers.

namespace cubscope {

/// C++ that defines `cudaError_t run(void* scratch, size_t& bytes, cudaStream_t stream, const
/// uint64_t* words)`. No text of a user's may be in it.
struct Source {
  std::set<std::string> headers;
  std::string text;
};

/// Where a source's `run` is, once it is compiled.
struct EntryPoint {
  std::filesystem::path library;
  std::string symbol;
};

class Compiler {
 public:
  /// `architecture` is 90 for sm_90.
  Compiler(Toolchain toolchain, int architecture);

  [[nodiscard]] const Toolchain& toolchain() const { return toolchain_; }
  [[nodiscard]] int architecture() const { return architecture_; }
  /// How many files it compiles at once.
  [[nodiscard]] std::size_t cores() const { return cores_; }
  [[nodiscard]] std::size_t idle_cores() const { return cores_ - running_.size(); }
  [[nodiscard]] EntryPoint entry_point(const Source& source) const;

  /// Starts on those that are not in the cache. Most of a file's time goes on CUB's headers, so
  /// up to `per_file` share one.
  void submit(const std::vector<Source>& sources, std::size_t per_file);
  /// Collects what has ended and starts what waits. Returns at once.
  void poll();
  /// Gives up all that is not done.
  void cancel();

  /// `retried`: it is compiled again, since another in its file failed.
  enum class State : std::uint8_t { compiling, retried, ready, failed };
  /// Of a source that was submitted.
  [[nodiscard]] State state_of(const EntryPoint& entry) const;
  [[nodiscard]] std::string error_of(const EntryPoint& entry) const;
  [[nodiscard]] bool is_busy() const { return !running_.empty(); }

  /// What integer constant expressions come to in device code. It waits for nvcc, which needs far
  /// less time for this than for a variant. Throws `UsageError`.
  [[nodiscard]] std::vector<std::int64_t> evaluate(
      const Source& definitions, const std::vector<std::string>& expressions) const;

 private:
  using Batch = std::map<std::string, Source>;  ///< By symbol.

  struct Job {
    Job(Batch sources, const Toolchain& toolchain, std::vector<std::string> flags);

    Batch batch;
    NvccRun nvcc;
  };

  struct Outcome {
    State state = State::compiling;
    std::string error;
  };

  [[nodiscard]] std::vector<std::string> flags() const;
  void keep(const Job& job);
  void find_culprits(const Job& job);

  Toolchain toolchain_;
  int architecture_;
  std::size_t cores_;
  std::deque<Batch> waiting_;
  std::list<Job> running_;
  std::map<std::string, Outcome> outcomes_;  ///< By symbol.
};

/// An `#include` line for each.
std::string include_lines(const std::set<std::string>& headers);

}  // namespace cubscope
