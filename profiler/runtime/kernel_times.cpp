#include "profiler/runtime/kernel_times.hpp"

#include <cstdlib>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

namespace cubscope {
namespace {

struct ActivityBuffer {
  std::unique_ptr<std::uint8_t, void (*)(void*)> bytes;
  std::size_t used;
};

/// CUPTI may hold its own locks while it hands a buffer over, so they are only queued then.
struct FullBuffers {
  std::mutex mutex;
  std::vector<ActivityBuffer> queue;
};

FullBuffers& full_buffers() {
  // CUPTI's thread outlives the static destructors.
  static auto* const buffers = new FullBuffers;
  return *buffers;
}

void give_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  // One kernel that has not ended holds back all the records of its buffer.
  *bytes = std::size_t{256} << 10;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*bytes));
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*bytes*/, std::size_t used) {
  const std::scoped_lock lock(full_buffers().mutex);
  full_buffers().queue.push_back({{buffer, std::free}, used});
}

}  // namespace

void check_cupti(CUptiResult status, const char* action) {
  if (status != CUPTI_SUCCESS) {
    throw std::runtime_error(concat(action, ": ",
                                    status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                                        ? "another tool has CUPTI"
                                        : cupti().name_of(status)));
  }
}

void start_timing_kernels() {
  check_cupti(cupti().register_buffers(give_buffer, take_buffer), "timing kernels");
  check_cupti(cupti().enable_activity(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL), "timing kernels");
}

Nanoseconds cupti_now() {
  Nanoseconds now = 0;
  check_cupti(cupti().timestamp(&now), "reading the clock");
  return now;
}

void collect_kernel_activity(bool is_last, const std::function<void(const KernelActivity&)>& take) {
  // If it fails, the launches stay without a time, which the summary says.
  cupti().flush_activity(is_last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
  std::vector<ActivityBuffer> buffers;
  {
    const std::scoped_lock lock(full_buffers().mutex);
    buffers.swap(full_buffers().queue);
  }
  for (const ActivityBuffer& buffer : buffers) {
    CUpti_Activity* record = nullptr;
    while (cupti().next_record(buffer.bytes.get(), buffer.used, &record) == CUPTI_SUCCESS) {
      if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        take(*reinterpret_cast<const KernelActivity*>(record));
      }
    }
  }
}

void collect_kernel_times(bool is_last, const TakeKernel& take) {
  collect_kernel_activity(is_last, [&](const KernelActivity& kernel) {
    const bool ended = has_ended(kernel);
    take(symbol_of(kernel), kernel.deviceId,
         {kernel.correlationId, kernel.graphNodeId, kernel.streamId, ended ? kernel.start : 0,
          ended ? kernel.end : 0});
  });
}

}  // namespace cubscope
