#include <cupti.h>
#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

// Stands in for a program, the driver and CUPTI, so that the profiler's own library runs without a
// GPU. `busy_host NAME` makes 20 calls, and holds a thread up as a busy host may.

namespace {

using namespace std::chrono_literals;
using Kernel = CUpti_ActivityKernel9;

constexpr const char* symbol = "_ZN3cub27DeviceSegmentedReduceKernelIjEEvv";

CUpti_CallbackFunc on_call = nullptr;
void* subscriber_data = nullptr;
CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;

std::mutex ended_mutex;
std::vector<Kernel> ended;
std::atomic<bool> next_flush_is_slow = false;
std::atomic<std::uint32_t> flushes = 0;

std::uint64_t now() { return std::chrono::steady_clock::now().time_since_epoch() / 1ns; }

void call_driver(CUpti_CallbackId id, const std::function<void(std::uint32_t correlation)>& work) {
  static std::uint32_t correlation = 0;
  const cuLaunchKernel_params parameters{};
  CUresult status = CUDA_SUCCESS;
  CUpti_CallbackData data{.callbackSite = CUPTI_API_ENTER,
                          .functionParams = &parameters,
                          .functionReturnValue = &status,
                          .symbolName = symbol,
                          .correlationId = ++correlation};
  on_call(subscriber_data, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  work(data.correlationId);
  data.callbackSite = CUPTI_API_EXIT;
  on_call(subscriber_data, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
}

void await_flushes(std::uint32_t count) {
  for (const std::uint32_t goal = flushes + count; flushes < goal;) {
    std::this_thread::sleep_for(1ms);
  }
}

/// Its kernel ends at once, and it returns after the profiler's thread has flushed so often.
void launch(std::uint32_t flushes_within,
            CUpti_CallbackId id = CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel) {
  call_driver(id, [&](std::uint32_t correlation) {
    Kernel kernel{};
    kernel.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
    kernel.name = symbol;
    kernel.correlationId = correlation;
    kernel.start = now();
    kernel.end = kernel.start + 5000;
    {
      const std::scoped_lock lock(ended_mutex);
      ended.push_back(kernel);
    }
    await_flushes(flushes_within);
  });
}

void wait_for_gpu() {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, [](std::uint32_t /*correlation*/) {});
}

void slow_launch() {
  for (int i = 0; i < 20; ++i) {
    launch(i == 9 ? 2 : 0);
  }
}

void cooperative_launches() {
  for (int i = 0; i < 20; ++i) {
    launch(0, CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel);
  }
}

void crash_after_slow_flush(const std::function<void()>& flush) {
  await_flushes(1);
  next_flush_is_slow = true;
  flush();
  for (int i = 0; i < 20; ++i) {
    launch(0);
    wait_for_gpu();
  }
  std::raise(SIGKILL);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback,
                           void* data) {
  on_call = callback;
  subscriber_data = data;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t /*enable*/, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind /*kind*/) { return CUPTI_SUCCESS; }

CUptiResult cuptiGetVersion(uint32_t* version) {
  *version = CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain /*domain*/, uint32_t /*id*/,
                                 const char** name) {
  *name = "";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiFinalize() { return CUPTI_SUCCESS; }

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle /*handle*/) { return CUPTI_SUCCESS; }

CUptiResult cuptiGetGraphNodeId(CUgraphNode /*node*/, uint64_t* /*id*/) {
  return CUPTI_ERROR_NOT_SUPPORTED;
}

CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** /*name*/) {
  return CUPTI_ERROR_NOT_SUPPORTED;
}

CUptiResult cuptiGetTimestamp(uint64_t* timestamp) {
  *timestamp = now();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t /*flags*/) {
  std::vector<Kernel> kernels;
  {
    const std::scoped_lock lock(ended_mutex);
    kernels.swap(ended);
  }
  if (!kernels.empty()) {
    std::uint8_t* buffer = nullptr;
    std::size_t bytes = 0;
    std::size_t most_records = 0;
    request_buffer(&buffer, &bytes, &most_records);
    const std::size_t used = kernels.size() * sizeof(Kernel);
    std::memcpy(buffer, kernels.data(), used);
    complete_buffer(nullptr, 0, buffer, bytes, used);
  }
  const bool is_slow = next_flush_is_slow.exchange(false);
  ++flushes;
  std::this_thread::sleep_for(is_slow ? 30ms : 0ms);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t used, CUpti_Activity** record) {
  auto* next = *record != nullptr ? reinterpret_cast<uint8_t*>(*record) + sizeof(Kernel) : buffer;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) {
  const std::map<std::string, std::function<void()>> programs{
      {"cooperative", cooperative_launches},
      {"slow_launch", slow_launch},
      {"slow_flush_here", [] { crash_after_slow_flush(wait_for_gpu); }},
      {"slow_flush_elsewhere", [] { crash_after_slow_flush([] { await_flushes(1); }); }},
  };
  void* const library = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  if (library == nullptr || argc != 2) {
    return 1;
  }
  reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  programs.at(argv[1])();
}
