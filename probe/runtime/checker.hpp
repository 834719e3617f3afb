#pragma once

#include <cstdint>
#include <functional>

#include "probe/rules/call.hpp"
#include "probe/rules/platform.hpp"
#include "probe/rules/size_queries.hpp"
#include "probe/rules/stream_order.hpp"
#include "probe/runtime/ledger.hpp"
#include "probe/runtime/settings.hpp"

namespace cubscope {

/// Applies the rules to a program's CUB calls, from any of its threads.
class Checker {
 public:
  /// Hears of each finding when it first occurs at its site.
  using Announce = std::function<void(const Finding&)>;

  Checker(Platform& platform, Ledger& ledger, Settings settings, Announce announce);

  /// Makes the call and returns its status. What can be known beforehand is reported beforehand.
  cudaError_t check(const Call& call);

  void report(const Finding& finding, std::uint64_t count = 1);

  /// Whether the kernels that this thread launches now are those of a checked call.
  static bool is_in_call();

  StreamOrder& stream_order() { return stream_order_; }

 private:
  class Run;

  cudaError_t check_query(const Call& call);
  void hold(const Finding& finding, Ledger::Standing standing, bool held = true);
  /// Whether a call failed only because there is no GPU, which is no finding about the program.
  bool lacks_gpu(const Call& call, cudaError_t status);

  Platform& platform_;
  Ledger& ledger_;
  Settings settings_;
  Announce announce_;
  StreamOrder stream_order_;
  SizeQueries size_queries_;
};

}  // namespace cubscope
