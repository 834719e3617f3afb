#include "probe/runtime/driver_calls.hpp"

namespace cubscope {
namespace {

using enum DriverCall::Meaning;

// NOLINTNEXTLINE(performance-no-int-to-ptr): the driver passes addresses as integers.
void* memory(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

// The last arguments make the `Arguments` from the function's parameters, `p`.
#define CALL_AS(per_thread, name, meaning, ...)                                            \
  DriverCall {                                                                             \
    CUPTI_DRIVER_TRACE_CBID_##name, meaning,                                               \
        [](const void* parameters) {                                                       \
          [[maybe_unused]] const auto& p = *static_cast<const name##_params*>(parameters); \
          return DriverCall::Arguments{__VA_ARGS__};                                       \
        },                                                                                 \
        per_thread                                                                         \
  }
#define CALL(...) CALL_AS(false, __VA_ARGS__)
// A function that knows a default stream has a twin for programs with one in each thread.
#define TWINS(name, suffix, ...) CALL(name, __VA_ARGS__), CALL_AS(true, name##suffix, __VA_ARGS__)

constexpr DriverCall calls[] = {
    CALL(cuStreamCreate, create_stream, *p.phStream, nullptr, p.Flags),
    CALL(cuStreamCreateWithPriority, create_stream, *p.phStream, nullptr, p.flags),
    TWINS(cuEventRecord, _ptsz, record_event, p.hStream, p.hEvent),
    TWINS(cuEventRecordWithFlags, _ptsz, record_event, p.hStream, p.hEvent),
    TWINS(cuStreamWaitEvent, _ptsz, wait_for_event, p.hStream, p.hEvent),
    CALL(cuEventDestroy_v2, destroy_event, nullptr, p.hEvent),

    TWINS(cuStreamSynchronize, _ptsz, finish_stream, p.hStream),
    TWINS(cuStreamQuery, _ptsz, finish_stream, p.hStream),
    TWINS(cuMemcpy, _ptds, copy_and_finish, nullptr, memory(p.dst), p.ByteCount, memory(p.src)),
    TWINS(cuMemcpyDtoH_v2, _ptds, copy_and_finish, nullptr, p.dstHost, p.ByteCount,
          memory(p.srcDevice)),
    TWINS(cuMemcpyHtoD_v2, _ptds, copy_and_finish, nullptr, memory(p.dstDevice), p.ByteCount),
    TWINS(cuMemcpy2D_v2, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpy2DUnaligned_v2, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpy3D_v2, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpyAsync, _ptsz, copy_to_host, p.hStream, memory(p.dst), p.ByteCount, memory(p.src)),
    TWINS(cuMemcpyDtoHAsync_v2, _ptsz, copy_to_host, p.hStream, p.dstHost, p.ByteCount,
          memory(p.srcDevice)),
    CALL(cuEventSynchronize, finish_event, nullptr, p.hEvent),
    CALL(cuEventQuery, finish_event, nullptr, p.hEvent),
    DriverCall{CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, finish_device,
               [](const void* /*none*/) { return DriverCall::Arguments{}; }},
#if CUDA_VERSION >= 13000
    CALL(cuCtxSynchronize_v2, finish_device, nullptr),
#endif

    CALL(cuMemAlloc_v2, allocate, nullptr),
    TWINS(cuMemAllocAsync, _ptsz, allocate_async, p.hStream, memory(*p.dptr), p.bytesize),
    TWINS(cuMemAllocFromPoolAsync, _ptsz, allocate_async, p.hStream, memory(*p.dptr), p.bytesize),
    CALL(cuMemFree_v2, free, nullptr, memory(p.dptr)),
    CALL(cuMemFreeHost, free, nullptr, p.p),
    TWINS(cuMemFreeAsync, _ptsz, free_async, p.hStream, memory(p.dptr)),

    TWINS(cuLaunchHostFunc, _ptsz, hidden_order, nullptr),
    TWINS(cuStreamAddCallback, _ptsz, hidden_order, nullptr),
    TWINS(cuStreamWaitValue32_v2, _ptsz, hidden_order, nullptr),
    TWINS(cuStreamWaitValue64_v2, _ptsz, hidden_order, nullptr),
    TWINS(cuStreamBatchMemOp_v2, _ptsz, hidden_order, nullptr),
    TWINS(cuWaitExternalSemaphoresAsync, _ptsz, hidden_order, nullptr),

    TWINS(cuStreamBeginCapture_v2, _ptsz, begin_capture, nullptr),
    TWINS(cuStreamBeginCaptureToGraph, _ptsz, begin_capture, nullptr),
    TWINS(cuStreamEndCapture, _ptsz, end_capture, nullptr),
    CALL(cuLibraryUnload, unload_code, nullptr),
    CALL(cuModuleUnload, unload_code, nullptr),
    CALL(cuDevicePrimaryCtxReset_v2, end_context, nullptr),
    CALL(cuCtxDestroy_v2, end_context, nullptr),

    TWINS(cuLaunchKernel, _ptsz, launch, p.hStream, p.f, 0, static_cast<void*>(p.kernelParams)),
    TWINS(cuLaunchKernelEx, _ptsz, launch, p.config != nullptr ? p.config->hStream : nullptr, p.f,
          0, static_cast<void*>(p.kernelParams)),
    TWINS(cuLaunchCooperativeKernel, _ptsz, launch, p.hStream, p.f, 0,
          static_cast<void*>(p.kernelParams)),
    TWINS(cuGraphLaunch, _ptsz, launch_graph, p.hStream),
    TWINS(cuMemsetD8_v2, _ptds, other_work, nullptr, memory(p.dstDevice), p.N),
    TWINS(cuMemsetD8Async, _ptsz, other_work, p.hStream, memory(p.dstDevice), p.N),
    TWINS(cuMemcpyDtoD_v2, _ptds, other_work, nullptr, memory(p.dstDevice), p.ByteCount,
          memory(p.srcDevice)),
    TWINS(cuMemcpyDtoDAsync_v2, _ptsz, other_work, p.hStream, memory(p.dstDevice), p.ByteCount,
          memory(p.srcDevice)),
    TWINS(cuMemcpyHtoDAsync_v2, _ptsz, other_work, p.hStream, memory(p.dstDevice), p.ByteCount),
};

}  // namespace

std::span<const DriverCall> driver_calls() { return calls; }

}  // namespace cubscope
