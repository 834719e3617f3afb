#pragma once

#include <cuda.h>

#include <array>
#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "probe/headers/cubscope/report_buffer.hpp"
#include "probe/runtime/checker.hpp"

namespace cubscope {

/// Tells the program's kernels where the report buffer is, and collects what they report.
class CollectiveMonitor {
 public:
  CollectiveMonitor(Checker& checker, Ledger& ledger) : checker_(checker), ledger_(ledger) {}

  /// Until then no module is looked at: another version's would misread the report buffer.
  void open() { is_open_ = true; }

  /// The program is about to use a kernel of this module.
  void consider(CUlibrary library);
  void forget(CUlibrary library);
  void context_created();
  void context_destroyed(CUcontext context);

  /// Whether some module with block checks has yet to be told in some context.
  [[nodiscard]] bool needs_launches() const { return needs_launches_; }
  void before_launch(CUfunction function);

  /// Cheap, but misses the report of a kernel that faulted before it could give notice.
  void collect_news();
  void collect();

 private:
  void update_needs();

  /// Pages of its own, since pinning takes whole ones. The host can read it after any fault.
  alignas(1 << 16) checked::ReportBuffer buffer_{};
  alignas(1 << 16) std::array<unsigned, checked::ReportBuffer::slots> delivered_{};
  Checker& checker_;
  Ledger& ledger_;
  /// Calls into the driver can report back here.
  std::recursive_mutex mutex_;
  std::set<CUlibrary> considered_;
  std::set<CUlibrary> with_checks_;
  std::set<std::pair<CUlibrary, CUcontext>> told_;
  std::size_t contexts_ = 0;
  std::atomic<bool> is_open_ = false;
  std::atomic<bool> needs_launches_ = false;
};

}  // namespace cubscope
