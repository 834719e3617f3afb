#pragma once

#include <cuda.h>

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "checker/headers/cubscope/report_buffer.hpp"
#include "checker/rules/block_reports.hpp"
#include "checker/runtime/checker.hpp"

namespace cubscope {

/// Tells the program's kernels what their checks need to know, and collects what they find.
class CollectiveMonitor {
 public:
  /// One with checks, in one context.
  struct Module {
    CUcontext context = nullptr;
    CUdeviceptr state = 0;
    CUdeviceptr allocations = 0;                      ///< 0 if it checks no tiles.
    std::map<CUstream, std::uint64_t> versions_sent;  ///< Of the allocations.
  };

  CollectiveMonitor(Platform& platform, Checker& checker, Ledger& ledger)
      : platform_(platform), checker_(checker), ledger_(ledger) {}

  /// Null if the kernel's has no checks. It lives as long as this does. Throws `CudaError`.
  Module* module_of(CUfunction function, CUcontext context);
  /// Null for all, whose modules are then looked up again.
  void forget(CUcontext context);
  void forget_allocation(std::uintptr_t begin, std::size_t bytes);
  /// The same for a pool's block, which changes hands while work is still queued.
  void forget_block(std::uintptr_t begin, std::size_t bytes);

  void count_launch() { ++launches_; }
  /// For a module that checks tiles.
  void before_launch(Module& module, std::span<const Access> accesses, CUstream stream,
                     bool may_be_captured);
  /// For a kernel that a graph will launch.
  void admit(const Module& module, std::span<const Access> accesses);
  void before_graph(CUcontext context, CUstream stream, bool may_be_captured);

  /// Cheap, but misses the report of a kernel that faulted before it could give notice.
  void collect_news();
  void collect();

  /// Whether kernels have run whose counts of threads have not been looked at.
  [[nodiscard]] bool is_unsettled() const { return has_modules_ && launches_ != settled_launches_; }
  /// For when the program has waited for all its work. A look takes as long as a few launches.
  void settle_now_and_then();
  /// For when the counts are about to go. It waits for the GPU, but not for ever.
  void settle_at_last();

 private:
  void send_allocations(Module& module, CUstream stream, bool may_be_captured);
  void settle(bool is_idle);
  void report_fault(const checked::BlockReport& report, const CollectiveSite& site, unsigned count);
  void report_absences(const Module& module);

  /// Pages of its own, since pinning takes whole ones. The host can read it after any fault.
  alignas(1 << 16) checked::ReportBuffer buffer_{};
  alignas(1 << 16) std::array<unsigned, checked::ReportBuffer::slots> delivered_{};
  Platform& platform_;
  Checker& checker_;
  Ledger& ledger_;
  /// Calls into the driver can report back here.
  std::recursive_mutex mutex_;
  std::map<CUmodule, Module> modules_;
  AllocationTable allocations_;
  std::set<unsigned long long> unbalanced_;  ///< The keys of the sites that have been reported.
  unsigned counted_sites_ = 0;
  bool may_have_old_table_ = false;  ///< Another stream may yet send one that has a former block.
  std::atomic<bool> has_modules_ = false;
  std::atomic<std::uint64_t> launches_ = 0;
  std::atomic<std::uint64_t> settled_launches_ = 0;
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace cubscope
