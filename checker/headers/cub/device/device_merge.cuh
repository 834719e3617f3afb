#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_merge.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceMerge"

#define CUBSCOPE_MERGE(first_count, second_count)                                  \
  Contract(Primitive::merge)                                                       \
      .keys(CUBSCOPE_IN(keys_in1), CUBSCOPE_OUT(keys_out))                         \
      .with(&Call::second_keys, CUBSCOPE_IN(keys_in2))                             \
      .items(narrow_before(wide_since::merge, first_count), #first_count)          \
      .second_items(narrow_before(wide_since::merge, second_count), #second_count) \
      .compared_by(compare_op, Tag<Keys1T, Keys2T>())

CUBSCOPE_BEGIN_CLASS

struct DeviceMerge : UncheckedDeviceMerge, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceMerge;

  CUBSCOPE_NAME(MergeKeys)
  CUBSCOPE_OVERLOAD(MergeKeys,
                    (class Keys1T, class Keys2T, class KeysOutT,
                     class CompareOpT = ::cubscope::checked::Less, class Count1T = Braced,
                     class Count2T = Braced),
                    (counts<Count1T, Count2T> && operators<CompareOpT>),
                    (Keys1T keys_in1, Count1T num_keys1, Keys2T keys_in2, Count2T num_keys2,
                     KeysOutT keys_out, CompareOpT compare_op = {}),
                    (keys_in1, num_keys1, keys_in2, num_keys2, keys_out, compare_op),
                    CUBSCOPE_MERGE(num_keys1, num_keys2))

  CUBSCOPE_NAME(MergePairs)
  CUBSCOPE_OVERLOAD(MergePairs,
                    (class Keys1T, class Values1T, class Keys2T, class Values2T, class KeysOutT,
                     class ValuesOutT, class CompareOpT = ::cubscope::checked::Less,
                     class Count1T = Braced, class Count2T = Braced),
                    (counts<Count1T, Count2T> && iterators<Values1T>),
                    (Keys1T keys_in1, Values1T values_in1, Count1T num_pairs1, Keys2T keys_in2,
                     Values2T values_in2, Count2T num_pairs2, KeysOutT keys_out,
                     ValuesOutT values_out, CompareOpT compare_op = {}),
                    (keys_in1, values_in1, num_pairs1, keys_in2, values_in2, num_pairs2, keys_out,
                     values_out, compare_op),
                    CUBSCOPE_MERGE(num_pairs1, num_pairs2)
                        .values(CUBSCOPE_IN(values_in1), CUBSCOPE_OUT(values_out))
                        .with(&Call::second_values, CUBSCOPE_IN(values_in2)))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
