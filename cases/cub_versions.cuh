#pragma once

#include <cub/util_namespace.cuh>
#include <cub/version.cuh>

#include "bench/case.hpp"
#include "core/cub_bugs.hpp"

// What older versions of CUB lack. A variant that needs it declines with the reason, and its call
// compiles against a class here that is never reached.

#define CUBSCOPE_ABSENT(Function) \
  static cudaError_t Function(const auto&... /*all*/) { return cudaErrorNotSupported; }

#if CUB_VERSION >= 200400
#include <cub/device/device_for.cuh>
#else
CUB_NAMESPACE_BEGIN
struct DeviceFor {
  CUBSCOPE_ABSENT(Bulk)
  CUBSCOPE_ABSENT(ForEachN)
};
CUB_NAMESPACE_END
#endif

#if CUB_VERSION >= 200700
#include <cub/device/device_merge.cuh>
#else
CUB_NAMESPACE_BEGIN
struct DeviceMerge {
  CUBSCOPE_ABSENT(MergeKeys)
  CUBSCOPE_ABSENT(MergePairs)
};
CUB_NAMESPACE_END
#endif

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#else
CUB_NAMESPACE_BEGIN
struct DeviceTransform {
  CUBSCOPE_ABSENT(Transform)
};
CUB_NAMESPACE_END
#endif

#if CUB_VERSION >= 300300
#include <cub/device/device_find.cuh>
#include <cub/device/device_segmented_scan.cuh>
#else
CUB_NAMESPACE_BEGIN
struct DeviceFind {
  CUBSCOPE_ABSENT(FindIf)
  CUBSCOPE_ABSENT(LowerBound)
  CUBSCOPE_ABSENT(UpperBound)
};
struct DeviceSegmentedScan {
  CUBSCOPE_ABSENT(InclusiveSegmentedSum)
};
CUB_NAMESPACE_END
#endif

namespace cubscope {

namespace cub_since {
constexpr int device_for = 200400;
constexpr int device_merge = 200700;
constexpr int device_transform = 200800;
constexpr int index_outputs = 200800;  ///< Of `ArgMin` and `ArgMax`.
constexpr int device_find = 300300;
constexpr int segmented_scan = 300300;
}  // namespace cub_since

/// For `VariantSpec::declines`.
template <int version>
Objection needs_cub(const Params& /*params*/) {
  if (CUB_VERSION >= version) {
    return std::nullopt;
  }
  return concat("needs CUB ", CubBug::version_text(version), ", and this is ",
                CubBug::version_text(CUB_VERSION));
}

}  // namespace cubscope
