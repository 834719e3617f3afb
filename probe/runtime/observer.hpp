#pragma once

#include <cupti.h>

#include <mutex>

#include "probe/rules/platform.hpp"
#include "probe/rules/stream_order.hpp"
#include "probe/runtime/collective_monitor.hpp"

namespace cubscope {

/// Follows the program's calls into the driver through CUPTI, whichever library makes them.
/// It must live until the process ends.
class Observer {
 public:
  Observer(Platform& platform, StreamOrder& order, CollectiveMonitor& collectives, Ledger& ledger);

  /// False if a profiler or a sanitizer has taken CUPTI, which serves one tool at a time.
  [[nodiscard]] bool active() const { return subscriber_ != nullptr; }

  /// Starts or stops following copies and the like, which costs time, as it is needed.
  void adjust();

 private:
  static void CUPTIAPI on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                   const void* data);
  void on_driver_call(CUpti_CallbackId id, const CUpti_CallbackData& data);
  void count_if_unchecked(const char* kernel);
  bool is_pageable(const void* address);

  Platform& platform_;
  StreamOrder& order_;
  CollectiveMonitor& collectives_;
  Ledger& ledger_;
  CUpti_SubscriberHandle subscriber_ = nullptr;
  std::mutex mutex_;
  std::atomic<bool> follows_work_ = false;
};

}  // namespace cubscope
