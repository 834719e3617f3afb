#include "tests/kernels/shared_gpu.hpp"

#include <algorithm>
#include <cstdint>
#include <thread>

#include "bench/timing/device_clock.cuh"
#include "gpu/driver_api.hpp"
#include "gpu/executor.hpp"
#include "kernels/common/launch.cuh"

namespace cubscope {
namespace {

constexpr unsigned most_multiprocessors = 1024;

__global__ void stay_busy(BusyBlocks::Flags* flags, unsigned* started) {
  constexpr std::uint64_t limit_ns = 20'000'000'000;
  volatile BusyBlocks::Flags& shared = *flags;
  const std::uint64_t start = nanoseconds_now();
  // The last to start takes the count back to 0.
  if (atomicInc(started, gridDim.x - 1) == gridDim.x - 1) {
    shared.started = 1;
  }
  while (shared.may_end == 0) {
    if (nanoseconds_now() - start > limit_ns) {
      shared.gave_up = 1;
      return;
    }
    __nanosleep(10'000);
  }
}

__global__ void mark_multiprocessors(std::uint8_t* marks) {
  unsigned number = 0;  // NOLINT(misc-const-correctness): the assembly sets it.
  asm("mov.u32 %0, %%smid;" : "=r"(number));
  marks[number % most_multiprocessors] = 1;
  __nanosleep(10'000);
}

__device__ unsigned started_blocks;

unsigned read(const unsigned& flag) { return static_cast<const volatile unsigned&>(flag); }

}  // namespace

GreenContext::GreenContext(unsigned multiprocessors) {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "asking for the device");
  check_cuda(cudaFree(nullptr), "starting the primary context");
  CUdevResource whole{};
  CUdevResource part{};
  unsigned parts = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUcontext context = nullptr;
  const auto check = [](CUresult status) { check_driver(status, "making a green context"); };
  check(CUBSCOPE_DRIVER(cuCtxGetCurrent)(&context_.get_deleter().previous));
  check(CUBSCOPE_DRIVER(cuDeviceGetDevResource)(device, &whole, CU_DEV_RESOURCE_TYPE_SM));
  check(CUBSCOPE_DRIVER(cuDevSmResourceSplitByCount)(&part, &parts, &whole, nullptr, 0,
                                                     std::min(multiprocessors, whole.sm.smCount)));
  check(CUBSCOPE_DRIVER(cuDevResourceGenerateDesc)(&description, &part, 1));
  check(
      CUBSCOPE_DRIVER(cuGreenCtxCreate)(&green, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
  context_.reset(green);
  check(CUBSCOPE_DRIVER(cuCtxFromGreenCtx)(&context, green));
  check(CUBSCOPE_DRIVER(cuCtxSetCurrent)(context));
}

void GreenContext::Destroy::operator()(CUgreenCtx context) const {
  check_release(static_cast<cudaError_t>(CUBSCOPE_DRIVER(cuCtxSetCurrent)(previous)));
  check_release(static_cast<cudaError_t>(CUBSCOPE_DRIVER(cuGreenCtxDestroy)(context)));
}

BusyBlocks::BusyBlocks(unsigned count) {
  *flags_ = {};
  void* started = nullptr;
  check_cuda(cudaGetSymbolAddress(&started, started_blocks), "finding a counter");
  const kernels::Launch launch{count, 1, stream_.get(), current_device().shared_bytes};
  check_cuda(kernels::allow_shared_memory(stay_busy, launch.shared_bytes),
             "allowing shared memory");
  check_cuda(launch(stay_busy, flags_.get(), static_cast<unsigned*>(started)),
             "keeping blocks busy");
  while (read(flags_->started) == 0 && cudaStreamQuery(stream_.get()) == cudaErrorNotReady) {
    std::this_thread::yield();
  }
}

BusyBlocks::~BusyBlocks() {
  static_cast<volatile unsigned&>(flags_->may_end) = 1;
  check_release(cudaStreamSynchronize(stream_.get()));
}

bool BusyBlocks::are_running() const {
  return read(flags_->started) != 0 && read(flags_->gave_up) == 0;
}

unsigned usable_multiprocessors() {
  const Executor executor = Executor::device(nullptr);
  const Memory marks(executor, most_multiprocessors);
  executor.fill(marks.as(), 0, most_multiprocessors);
  const kernels::Launch launch{std::size_t{8} * most_multiprocessors, 1024, nullptr};
  check_cuda(launch(mark_multiprocessors, marks.as()), "counting multiprocessors");
  return static_cast<unsigned>(
      std::ranges::count(executor.read(marks.as(), most_multiprocessors), 1));
}

kernels::Device current_device() {
  kernels::Device device{};
  check_cuda(kernels::describe_current(device), "describing the device");
  return device;
}

}  // namespace cubscope
