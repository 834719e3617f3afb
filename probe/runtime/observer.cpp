#include "probe/runtime/observer.hpp"

#include <algorithm>

#include "gpu/cuda_error.hpp"
#include "probe/runtime/cuda_platform.hpp"
#include "probe/runtime/kernel_parameters.hpp"
#include "probe/sites/kernel_names.hpp"

namespace cubscope {
namespace {

using Meaning = DriverCall::Meaning;

bool enable(CUpti_SubscriberHandle subscriber, bool work) {
  return std::ranges::all_of(driver_calls(), [&](const DriverCall& call) {
    return call.is_other_work() != work ||
           cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, call.id) == CUPTI_SUCCESS;
  });
}

bool enable_context_ends(CUpti_SubscriberHandle subscriber) {
  return cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                             CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) == CUPTI_SUCCESS;
}

DriverCall::Arguments arguments_of(const DriverCall& call, const CUpti_CallbackData& data) {
  DriverCall::Arguments arguments = call.arguments(data.functionParams);
  if (arguments.stream == nullptr && call.per_thread) {
    arguments.stream = cudaStreamPerThread;
  }
  return arguments;
}

}  // namespace

Observer::Observer(Platform& platform, Checker& checker, CollectiveMonitor& collectives,
                   Ledger& ledger)
    : platform_(platform),
      checker_(checker),
      uses_(checker.stream_uses()),
      collectives_(collectives),
      ledger_(ledger) {
  CUpti_SubscriberHandle subscriber = nullptr;
  if (cuptiSubscribe(&subscriber, on_callback, this) == CUPTI_SUCCESS &&
      enable(subscriber, false) && enable_context_ends(subscriber)) {
    subscriber_ = subscriber;
  } else {
    uses_.lose_track();
  }
}

void Observer::follow_copies() {
  if (!follows_copies_ && active() && !follows_copies_.exchange(true) &&
      !enable(subscriber_, true)) {
    uses_.lose_track();
  }
}

bool Observer::step_back() {
  CUpti_SubscriberHandle subscriber = subscriber_.exchange(nullptr);
  uses_.lose_track();
  return subscriber != nullptr && cuptiUnsubscribe(subscriber) == CUPTI_SUCCESS;
}

void Observer::on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                           const void* data) {
  Observer& observer = *static_cast<Observer*>(self);
  if (CudaPlatform::checking()) {
    return;
  }
  try {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
      observer.on_driver_call(*std::ranges::find(driver_calls(), id, &DriverCall::id),
                              *static_cast<const CUpti_CallbackData*>(data));
    } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
      observer.on_context_end(static_cast<const CUpti_ResourceData*>(data)->context);
    }
  } catch (const CudaError&) {
    // The context is lost, which the program's own call is about to tell it.
    observer.uses_.lose_track();
  }
}

void Observer::on_context_end(CUcontext context) {
  uses_.with_order([](StreamOrder& order) { order.finished_all(); });
  forget_kernels();
  collectives_.forget(context);
}

void Observer::forget_kernels() {
  const std::scoped_lock lock(mutex_);
  kernels_.clear();
}

void Observer::on_driver_call(const DriverCall& call, const CUpti_CallbackData& data) {
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (call.meaning == Meaning::launch) {
      before_launch(arguments_of(call, data), data);
    } else if (call.meaning == Meaning::launch_graph) {
      collectives_.before_graph();
    } else if (call.meaning == Meaning::unload_code || call.meaning == Meaning::end_context) {
      collectives_.settle_at_last();
    }
    return;
  }
  // A capture that failed is over too.
  if (call.meaning == Meaning::end_capture && captures_ > 0) {
    --captures_;
  }
  if (*static_cast<const CUresult*>(data.functionReturnValue) != CUDA_SUCCESS) {
    // The failure may be a kernel's that has just reported its cause.
    return collectives_.collect();
  }
  collectives_.collect_news();
  if (is_open_ || call.meaning == Meaning::create_stream || call.meaning == Meaning::unload_code) {
    after(call.meaning, arguments_of(call, data));
  }
}

const Observer::Kernel& Observer::kernel_of(CUfunction function, const CUpti_CallbackData& data) {
  const auto [known, is_new] = kernels_.try_emplace({data.context, function});
  Kernel& kernel = known->second;
  const char* symbol = data.symbolName != nullptr ? data.symbolName : "";
  if (is_new) {
    kernel.library_name = library_kernel_name(symbol);
  }
  if (is_open_ && !kernel.pointers) {
    const CheckingScope checking(platform_, true);
    const KernelPointers& pointers = kernel.pointers.emplace(symbol, parameter_sizes(function));
    kernel.description = descriptions_.insert(pointers.description()).first->c_str();
    kernel.module = collectives_.module_of(function, data.context);
  }
  return kernel;
}

void Observer::before_launch(const DriverCall::Arguments& launch, const CUpti_CallbackData& data) {
  const std::scoped_lock lock(mutex_);
  const Kernel& kernel = kernel_of(static_cast<CUfunction>(launch.object), data);
  if (kernel.library_name && !Checker::is_in_call()) {
    ledger_.tally(Ledger::Tally::unchecked_kernels, *kernel.library_name);
  }
  if (!kernel.pointers) {
    return;
  }
  if (launch.stream == cudaStreamPerThread) {
    follow_copies();
  }
  // A checked call has said exactly what it touches.
  const std::vector<Access> accesses =
      Checker::is_in_call() ? std::vector<Access>()
                            : kernel.pointers->accesses(static_cast<void**>(launch.source));
  if (kernel.module != nullptr) {
    const CheckingScope checking(platform_, true);
    collectives_.before_launch(*kernel.module, accesses, launch.stream, captures_ > 0);
  }
  checker_.report(uses_.other_work(StreamOrder::identify(launch.stream), kernel.description,
                                   captures_ > 0 ? std::span<const Access>() : accesses));
}

void Observer::note_copy(const DriverCall::Arguments& copy) {
  const auto target = reinterpret_cast<std::uintptr_t>(copy.object);
  const auto source = reinterpret_cast<std::uintptr_t>(copy.source);
  const std::array accesses{Access{target, target + copy.amount, Access::Kind::write},
                            Access{source, source + copy.amount, Access::Kind::read}};
  const std::size_t known = source != 0 ? 2 : 1;
  checker_.report(uses_.other_work(
      StreamOrder::identify(copy.stream), "a copy or a memset",
      std::span(accesses).first(Checker::is_in_call() || captures_ > 0 ? 0 : known)));
}

template <class Wait>
void Observer::note_wait(Wait wait) {
  const bool is_idle = uses_.with_order([&](StreamOrder& order) {
    wait(order);
    return collectives_.is_unsettled() && order.all_is_over();
  });
  if (is_idle && captures_ == 0) {
    collectives_.settle_now_and_then();
  }
}

void Observer::after(Meaning meaning, const DriverCall::Arguments& arguments) {
  const StreamOrder::Stream stream = StreamOrder::identify(arguments.stream);
  void* const object = arguments.object;
  const auto address = reinterpret_cast<std::uintptr_t>(object);
  const auto finish_stream = [&](StreamOrder& order) { order.finished(stream); };
  switch (meaning) {
    case Meaning::create_stream:
      follow_copies();
      return uses_.with_order([&](StreamOrder& order) {
        order.created(stream, (arguments.amount & CU_STREAM_NON_BLOCKING) == 0);
      });
    case Meaning::record_event:
      return uses_.with_order([&](StreamOrder& order) { order.recorded(object, stream); });
    case Meaning::wait_for_event:
      return uses_.with_order([&](StreamOrder& order) { order.awaited(stream, object); });
    case Meaning::destroy_event:
      return uses_.with_order([&](StreamOrder& order) { order.forget(object); });
    case Meaning::copy_and_finish:
      note_copy(arguments);
      [[fallthrough]];
    case Meaning::finish_stream:
      return note_wait(finish_stream);
    case Meaning::finish_event:
      return note_wait([&](StreamOrder& order) { order.finished(object); });
    case Meaning::free:
      collectives_.forget_allocation(address, 1);
      [[fallthrough]];
    case Meaning::finish_device:
      return note_wait([](StreamOrder& order) { order.finished_all(); });
    case Meaning::copy_to_host:
      note_copy(arguments);
      return is_pageable(object) ? note_wait(finish_stream) : void();
    case Meaning::allocate:
      return Checker::count_allocation();
    case Meaning::allocate_async:
      return uses_.renewed(address, arguments.amount);
    case Meaning::free_async:
      return collectives_.forget_allocation(address, 1);
    case Meaning::hidden_order:
      return uses_.lose_track();
    case Meaning::begin_capture:
      ++captures_;
      return;
    case Meaning::unload_code:
      forget_kernels();
      return collectives_.forget(nullptr);
    case Meaning::launch_graph:
      return uses_.with_order([&](StreamOrder& order) { order.enqueued(stream); });
    case Meaning::other_work:
      return note_copy(arguments);
    default:
      return;
  }
}

bool Observer::is_pageable(const void* address) {
  const Allocation::Kind kind = platform_.locate(address).kind;
  return kind == Allocation::Kind::host || kind == Allocation::Kind::shared_host;
}

}  // namespace cubscope
