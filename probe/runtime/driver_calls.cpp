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
    TWINS(cuMemcpy, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpyDtoH_v2, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpyHtoD_v2, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpy2D_v2, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpy2DUnaligned_v2, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpy3D_v2, _ptds, finish_stream, nullptr),
    TWINS(cuMemcpyAsync, _ptsz, copy_to_host, p.hStream, memory(p.dst)),
    TWINS(cuMemcpyDtoHAsync_v2, _ptsz, copy_to_host, p.hStream, p.dstHost),
    CALL(cuEventSynchronize, finish_event, nullptr, p.hEvent),
    CALL(cuEventQuery, finish_event, nullptr, p.hEvent),
    DriverCall{CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, finish_device,
               [](const void* /*none*/) { return DriverCall::Arguments{}; }},
    CALL(cuCtxSynchronize_v2, finish_device, nullptr),
    CALL(cuMemFree_v2, finish_device, nullptr),
    CALL(cuMemFreeHost, finish_device, nullptr),
    TWINS(cuMemFreeAsync, _ptsz, free_async, p.hStream, memory(p.dptr)),

    TWINS(cuLaunchHostFunc, _ptsz, hidden_order, nullptr),
    TWINS(cuStreamAddCallback, _ptsz, hidden_order, nullptr),
    TWINS(cuStreamWaitValue32_v2, _ptsz, hidden_order, nullptr),
    TWINS(cuStreamWaitValue64_v2, _ptsz, hidden_order, nullptr),
    TWINS(cuStreamBatchMemOp_v2, _ptsz, hidden_order, nullptr),
    TWINS(cuWaitExternalSemaphoresAsync, _ptsz, hidden_order, nullptr),

    CALL(cuLibraryGetKernel, get_kernel, nullptr, p.library),
    CALL(cuLibraryUnload, unload_library, nullptr, p.library),

    TWINS(cuLaunchKernel, _ptsz, launch, p.hStream, p.f),
    TWINS(cuLaunchKernelEx, _ptsz, launch, p.config != nullptr ? p.config->hStream : nullptr, p.f),
    TWINS(cuLaunchCooperativeKernel, _ptsz, launch, p.hStream, p.f),
    CALL(cuGraphLaunch, other_work, p.hStream),
    CALL(cuMemsetD8_v2, other_work, nullptr),
    CALL(cuMemsetD8Async, other_work, p.hStream),
    CALL(cuMemcpyDtoD_v2, other_work, nullptr),
    CALL(cuMemcpyDtoDAsync_v2, other_work, p.hStream),
    CALL(cuMemcpyHtoDAsync_v2, other_work, p.hStream),
};

}  // namespace

std::span<const DriverCall> driver_calls() { return calls; }

}  // namespace cubscope
