#pragma once

namespace cubscope {

/// Throws `UsageError` if a profile is bound to be empty, so that this costs no run of the program.
void require_gpu_and_probe();

}  // namespace cubscope
