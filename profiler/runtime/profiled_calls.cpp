#include "profiler/runtime/profiled_calls.hpp"

#include <array>

namespace cubscope {
namespace {

template <class Parameters, bool per_thread>
DriverLaunch launch_of(const void* parameters) {
  const auto& p = *static_cast<const Parameters*>(parameters);
  DriverLaunch launch{p.f, nullptr, p.kernelParams};
  if constexpr (requires { p.config; }) {
    launch.stream = p.config != nullptr ? p.config->hStream : nullptr;
    launch.blocks = p.config != nullptr ? p.config->gridDimX : 0;
  } else {
    launch.stream = p.hStream;
    launch.blocks = p.gridDimX;
  }
  launch.stream = per_thread && launch.stream == nullptr ? CU_STREAM_PER_THREAD : launch.stream;
  return launch;
}

constexpr auto followed = [] {
  using enum ProfiledCall::Meaning;
  return std::to_array<ProfiledCall>({
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, launch, launch_of<cuLaunchKernel_params, false>},
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, launch, launch_of<cuLaunchKernelEx_params, false>},
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz, launch,
       launch_of<cuLaunchKernel_ptsz_params, true>},
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz, launch,
       launch_of<cuLaunchKernelEx_ptsz_params, true>},
      {CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2, allocation},
      {CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, release},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamSynchronize, wait},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamSynchronize_ptsz, wait},
      {CUPTI_DRIVER_TRACE_CBID_cuEventSynchronize, wait},
      {CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, wait},
#if CUDA_VERSION >= 13000
      {CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize_v2, wait},
#endif
      {CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoH_v2, wait},
      {CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoH_v2_ptds, wait},
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchHostFunc, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchHostFunc_ptsz, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamAddCallback, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamAddCallback_ptsz, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamWaitValue32_v2, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamWaitValue32_v2_ptsz, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamWaitValue64_v2, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamWaitValue64_v2_ptsz, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamBatchMemOp_v2, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamBatchMemOp_v2_ptsz, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz, hold},
      {CUPTI_DRIVER_TRACE_CBID_cuDevicePrimaryCtxReset_v2, end_of_context},
      {CUPTI_DRIVER_TRACE_CBID_cuCtxDestroy_v2, end_of_context},
  });
}();

}  // namespace

std::span<const ProfiledCall> profiled_calls() { return followed; }

}  // namespace cubscope
