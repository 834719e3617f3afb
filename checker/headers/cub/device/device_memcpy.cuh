#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_memcpy.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceMemcpy"

CUBSCOPE_BEGIN_CLASS

struct DeviceMemcpy : UncheckedDeviceMemcpy, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceMemcpy;

  CUBSCOPE_NAME(Batched)
  CUBSCOPE_OVERLOAD(
      Batched, (class SourcesT, class TargetsT, class SizesT, class NumRangesT = Braced),
      (counts<NumRangesT>),
      (SourcesT sources, TargetsT targets, SizesT sizes, NumRangesT num_ranges),
      (sources, targets, sizes, num_ranges),
      Contract(Primitive::batched_copy).batches(sources, targets, sizes, num_ranges, 1))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
