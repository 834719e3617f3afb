#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_for.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceFor"

#define CUBSCOPE_VISIT Contract(Primitive::map).with(&Call::values_in, CUBSCOPE_OUT(first))

#define CUBSCOPE_FOR_EACH(Name)                                                               \
  CUBSCOPE_NAME(Name)                                                                         \
  CUBSCOPE_BOTH_FORMS(Name, (class IteratorT, class OpT), (true),                             \
                      (IteratorT first, IteratorT last, OpT op), (first, last, op),           \
                      CUBSCOPE_VISIT.items(last - first, "last - first"))                     \
  CUBSCOPE_NAME(Name##N)                                                                      \
  CUBSCOPE_BOTH_FORMS(Name##N, (class IteratorT, class NumItemsT, class OpT), (true),         \
                      (IteratorT first, NumItemsT num_items, OpT op), (first, num_items, op), \
                      CUBSCOPE_VISIT.items(num_items))

CUBSCOPE_BEGIN_CLASS

struct DeviceFor : UncheckedDeviceFor, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceFor;

  CUBSCOPE_FOR_EACH(ForEach)
  CUBSCOPE_FOR_EACH(ForEachCopy)

  CUBSCOPE_NAME(Bulk)
  CUBSCOPE_BOTH_FORMS(Bulk, (class ShapeT, class OpT), (true), (ShapeT shape, OpT op), (shape, op),
                      Contract(Primitive::map).items(shape, "shape"))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
