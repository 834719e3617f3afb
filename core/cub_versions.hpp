#pragma once

namespace cubscope {

/// Of CUB's contracts, tunings, kernels and bugs, cubscope knows those up to this version.
constexpr const char* newest_known_cub = "3.5";

/// `version` is as `CUB_VERSION` counts.
constexpr bool is_newer_than_known(int version) { return version >= 300'600; }

}  // namespace cubscope
