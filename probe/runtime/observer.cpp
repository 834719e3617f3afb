#include "probe/runtime/observer.hpp"

#include <algorithm>

#include "gpu/cuda_error.hpp"
#include "probe/rules/kernel_names.hpp"
#include "probe/runtime/cuda_platform.hpp"
#include "probe/runtime/driver_calls.hpp"

namespace cubscope {
namespace {

using Meaning = DriverCall::Meaning;

bool enable(CUpti_SubscriberHandle subscriber, bool work, bool enabled) {
  return std::ranges::all_of(driver_calls(), [&](const DriverCall& call) {
    return call.is_other_work() != work ||
           cuptiEnableCallback(enabled ? 1 : 0, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, call.id) ==
               CUPTI_SUCCESS;
  });
}

bool enable_contexts(CUpti_SubscriberHandle subscriber) {
  return std::ranges::all_of(
      std::array{CUPTI_CBID_RESOURCE_CONTEXT_CREATED, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING},
      [&](auto id) {
        return cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id) == CUPTI_SUCCESS;
      });
}

}  // namespace

Observer::Observer(Platform& platform, StreamOrder& order, CollectiveMonitor& collectives,
                   Ledger& ledger)
    : platform_(platform), order_(order), collectives_(collectives), ledger_(ledger) {
  if (cuptiSubscribe(&subscriber_, on_callback, this) != CUPTI_SUCCESS ||
      !enable(subscriber_, false, true) || !enable_contexts(subscriber_)) {
    subscriber_ = nullptr;
    order_.lose_track();
  }
}

void Observer::adjust() {
  if (active() && order_.needs_all_work() != follows_work_) {
    const std::scoped_lock lock(mutex_);
    const bool follow = order_.needs_all_work();
    if (!enable(subscriber_, true, follow)) {
      order_.lose_track();
    }
    follows_work_ = follow;
  }
}

void Observer::on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                           const void* data) {
  Observer& observer = *static_cast<Observer*>(self);
  try {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API && !CudaPlatform::checking()) {
      observer.on_driver_call(id, *static_cast<const CUpti_CallbackData*>(data));
    } else if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
      observer.collectives_.context_created();
    } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
      observer.order_.finished_all();
      observer.collectives_.context_destroyed(
          static_cast<const CUpti_ResourceData*>(data)->context);
    }
    observer.adjust();
  } catch (const CudaError&) {
    // The context is lost, which the program's own call is about to tell it.
    observer.order_.lose_track();
  }
}

void Observer::on_driver_call(CUpti_CallbackId id, const CUpti_CallbackData& data) {
  const DriverCall& call = *std::ranges::find(driver_calls(), id, &DriverCall::id);
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (call.meaning == Meaning::launch && collectives_.needs_launches()) {
      const CheckingScope checking(platform_, true);
      collectives_.before_launch(
          static_cast<CUfunction>(call.arguments(data.functionParams).object));
    }
    return;
  }
  if (*static_cast<const CUresult*>(data.functionReturnValue) != CUDA_SUCCESS) {
    // The failure may be a kernel's that has just reported its cause.
    return collectives_.collect();
  }
  collectives_.collect_news();

  auto [handle, object, flags] = call.arguments(data.functionParams);
  const StreamOrder::Stream stream =
      StreamOrder::identify(handle == nullptr && call.per_thread ? cudaStreamPerThread : handle);
  switch (call.meaning) {
    case Meaning::create_stream:
      return order_.created(stream, (flags & CU_STREAM_NON_BLOCKING) == 0);
    case Meaning::record_event:
      return order_.recorded(object, stream);
    case Meaning::wait_for_event:
      return order_.awaited(stream, object);
    case Meaning::destroy_event:
      return order_.forget(object);
    case Meaning::finish_stream:
      return order_.finished(stream);
    case Meaning::finish_event:
      return order_.finished(object);
    case Meaning::finish_device:
      return order_.finished_all();
    case Meaning::copy_to_host:
      return !order_.idle() && is_pageable(object) ? order_.finished(stream)
                                                   : order_.enqueued(stream);
    case Meaning::free_async:
      return order_.released(reinterpret_cast<std::uintptr_t>(object));
    case Meaning::hidden_order:
      return order_.lose_track();
    case Meaning::get_kernel: {
      const CheckingScope checking(platform_, true);
      return collectives_.consider(static_cast<CUlibrary>(object));
    }
    case Meaning::unload_library:
      return collectives_.forget(static_cast<CUlibrary>(object));
    case Meaning::launch:
      count_if_unchecked(data.symbolName);
      [[fallthrough]];
    default:
      return order_.enqueued(stream);
  }
}

void Observer::count_if_unchecked(const char* kernel) {
  if (kernel != nullptr && !Checker::is_in_call()) {
    if (const std::optional<std::string> name = library_kernel_name(kernel)) {
      ledger_.tally(Ledger::Tally::unchecked_kernels, *name);
    }
  }
}

bool Observer::is_pageable(const void* address) {
  const Allocation::Kind kind = platform_.locate(address).kind;
  return kind == Allocation::Kind::host || kind == Allocation::Kind::shared_host;
}

}  // namespace cubscope
