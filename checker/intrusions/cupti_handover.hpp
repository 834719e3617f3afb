#pragma once

// CUPTI serves one subscriber, and tells a second only that it came late. A profiler inside the
// program, such as PyTorch's, would then show no kernels.

namespace cubscope {

/// Has `step_back` called first whenever another library that is loaded by now subscribes. It
/// returns whether it had CUPTI.
void hand_over_cupti_on_request(bool (*step_back)());

}  // namespace cubscope
