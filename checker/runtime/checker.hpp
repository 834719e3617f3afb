#pragma once

#include <cstdint>
#include <functional>

#include "checker/intrusions/waits.hpp"
#include "checker/rules/call.hpp"
#include "checker/rules/platform.hpp"
#include "checker/rules/size_queries.hpp"
#include "checker/rules/stream_uses.hpp"
#include "checker/runtime/ledger.hpp"
#include "checker/runtime/settings.hpp"

namespace cubscope {

/// Applies the rules to a program's calls of CUB and Thrust, from any of its threads.
class Checker {
 public:
  /// Hears of each finding when it first occurs at its site with its stack.
  using Announce = std::function<void(const Ledger::Entry&)>;

  Checker(Platform& platform, Ledger& ledger, Settings settings, Announce announce);

  /// Makes the call and returns its status. What can be known beforehand is reported beforehand.
  cudaError_t check(const Call& call);
  void check_host_address(const char* api, checked::SourceLocation site, const char* name,
                          const void* address);
  /// For a call on a backend that is not Thrust's own.
  void count_unchecked(const char* api, checked::SourceLocation site);

  void report(const Finding& finding, const CallStack& stack, std::uint64_t count = 1);
  void report(const StreamUses::Races& races);

  /// Whether what this thread asks of the driver now is part of a checked call.
  static bool is_in_call();
  /// This thread has called cudaMalloc.
  static void count_allocation();

  StreamUses& stream_uses() { return stream_uses_; }

 private:
  class Run;

  cudaError_t check_query(const Call& call);
  cudaError_t run(const Call& call);
  const CallStack& stack_at(checked::SourceLocation site);
  void hold(const Finding& finding, Ledger::Condition condition, bool held = true);
  /// Whether a call failed only because there is no GPU, which is no finding about the program.
  bool lacks_gpu(const Call& call, cudaError_t status);

  Platform& platform_;
  Ledger& ledger_;
  Settings settings_;
  Announce announce_;
  StreamUses stream_uses_;
  SizeQueries size_queries_;
  StreamWaits waits_;
};

}  // namespace cubscope
