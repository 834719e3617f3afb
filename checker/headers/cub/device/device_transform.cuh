#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_transform.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceTransform"

// An input or an output may be a tuple of iterators.
#define CUBSCOPE_TRANSFORMATION \
  Contract(Primitive::map).values(CUBSCOPE_OUT(inputs), CUBSCOPE_OUT(output)).items(num_items)

#define CUBSCOPE_TRANSFORM(Name)                                                        \
  CUBSCOPE_NAME(Name)                                                                   \
  CUBSCOPE_BOTH_FORMS(                                                                  \
      Name, (class InputsT, class OutputT, class NumItemsT, class TransformOpT),        \
      (iterators<OutputT>),                                                             \
      (InputsT inputs, OutputT output, NumItemsT num_items, TransformOpT transform_op), \
      (inputs, output, num_items, transform_op), CUBSCOPE_TRANSFORMATION)

CUBSCOPE_BEGIN_CLASS

struct DeviceTransform : UncheckedDeviceTransform, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceTransform;

  CUBSCOPE_TRANSFORM(Transform)
  CUBSCOPE_TRANSFORM(TransformStableArgumentAddresses)

  CUBSCOPE_NAME(TransformIf)
  CUBSCOPE_BOTH_FORMS(TransformIf,
                      (class InputsT, class OutputT, class NumItemsT, class PredicateT,
                       class TransformOpT),
                      (iterators<OutputT>),
                      (InputsT inputs, OutputT output, NumItemsT num_items, PredicateT predicate,
                       TransformOpT transform_op),
                      (inputs, output, num_items, predicate, transform_op), CUBSCOPE_TRANSFORMATION)

  CUBSCOPE_NAME(Generate)
  CUBSCOPE_BOTH_FORMS(
      Generate, (class OutputT, class NumItemsT, class GeneratorT), (true),
      (OutputT output, NumItemsT num_items, GeneratorT generator), (output, num_items, generator),
      Contract(Primitive::map).with(&Call::values_out, CUBSCOPE_OUT(output)).items(num_items))

  CUBSCOPE_NAME(Fill)
  CUBSCOPE_BOTH_FORMS(Fill, (class OutputT, class NumItemsT, class T), (true),
                      (OutputT output, NumItemsT num_items, T value), (output, num_items, value),
                      Contract(Primitive::fill)
                          .with(&Call::values_out, CUBSCOPE_OUT(output))
                          .items(num_items)
                          .starting_from(value))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
