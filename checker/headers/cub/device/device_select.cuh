#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#include_next <cub/device/device_select.cuh>
#include <cubscope/end.cuh>

#include <cubscope/begin_checked.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceSelect"

#define CUBSCOPE_SELECTION(in, out, selected)       \
  Contract(Primitive::select)                       \
      .values(CUBSCOPE_IN(in), CUBSCOPE_OUT(out))   \
      .with(&Call::flags, selected)                 \
      .counted_in(CUBSCOPE_OUT(d_num_selected_out)) \
      .items(narrow_before(wide_since::select, num_items))

#define CUBSCOPE_UNIQUE(in, out, version)           \
  Contract(Primitive::unique)                       \
      .keys(CUBSCOPE_IN(in), CUBSCOPE_OUT(out))     \
      .counted_in(CUBSCOPE_OUT(d_num_selected_out)) \
      .items(narrow_before(wide_since::version, num_items))

// The lists hold the buffers that come before the count.
#define CUBSCOPE_SELECT(Name, types, buffers, names, ...)                                    \
  CUBSCOPE_OVERLOAD(Name, (CUBSCOPE_LIST types, class CountT, class NumItemsT = Braced),     \
                    (iterators<CountT> && counts<NumItemsT>),                                \
                    (CUBSCOPE_LIST buffers, CountT d_num_selected_out, NumItemsT num_items), \
                    (CUBSCOPE_LIST names, d_num_selected_out, num_items), __VA_ARGS__)

// The same with a functor, `op`, after the count.
#define CUBSCOPE_SELECT_BY(Name, types, buffers, names, ...)                           \
  CUBSCOPE_OVERLOAD(                                                                   \
      Name, (CUBSCOPE_LIST types, class CountT, class OpT, class NumItemsT = Braced),  \
      (iterators<CountT> && counts<NumItemsT> && operators<OpT>),                      \
      (CUBSCOPE_LIST buffers, CountT d_num_selected_out, NumItemsT num_items, OpT op), \
      (CUBSCOPE_LIST names, d_num_selected_out, num_items, op), __VA_ARGS__)

// With `==`, and with a functor.
#define CUBSCOPE_UNIQUES(Name, types, buffers, names, ...)  \
  CUBSCOPE_SELECT(Name, types, buffers, names, __VA_ARGS__) \
  CUBSCOPE_SELECT_BY(Name, types, buffers, names, __VA_ARGS__.compared_by(op, Tag<KeysT>()))

CUBSCOPE_BEGIN_CLASS

struct DeviceSelect : UncheckedDeviceSelect, ::cubscope::checked::Conditions {
  using Base = UncheckedDeviceSelect;

  CUBSCOPE_NAME(Flagged)
  CUBSCOPE_SELECT(Flagged, (class InputT, class FlagsT, class OutputT),
                  (InputT d_in, FlagsT d_flags, OutputT d_out), (d_in, d_flags, d_out),
                  CUBSCOPE_SELECTION(d_in, d_out, CUBSCOPE_IN(d_flags)))
  CUBSCOPE_SELECT(Flagged, (class DataT, class FlagsT), (DataT d_data, FlagsT d_flags),
                  (d_data, d_flags), CUBSCOPE_SELECTION(d_data, d_data, CUBSCOPE_IN(d_flags)))

  CUBSCOPE_NAME(If)
  CUBSCOPE_SELECT_BY(If, (class InputT, class OutputT), (InputT d_in, OutputT d_out), (d_in, d_out),
                     CUBSCOPE_SELECTION(d_in, d_out, CUBSCOPE_TESTED(d_in, op)))
  CUBSCOPE_SELECT_BY(If, (class DataT), (DataT d_data), (d_data),
                     CUBSCOPE_SELECTION(d_data, d_data, CUBSCOPE_TESTED(d_data, op)))

  CUBSCOPE_NAME(FlaggedIf)
  CUBSCOPE_SELECT_BY(FlaggedIf, (class InputT, class FlagsT, class OutputT),
                     (InputT d_in, FlagsT d_flags, OutputT d_out), (d_in, d_flags, d_out),
                     CUBSCOPE_SELECTION(d_in, d_out, CUBSCOPE_TESTED(d_flags, op)))
  CUBSCOPE_SELECT_BY(FlaggedIf, (class DataT, class FlagsT), (DataT d_data, FlagsT d_flags),
                     (d_data, d_flags),
                     CUBSCOPE_SELECTION(d_data, d_data, CUBSCOPE_TESTED(d_flags, op)))

  CUBSCOPE_NAME(Unique)
  CUBSCOPE_UNIQUES(Unique, (class KeysT, class OutputT), (KeysT d_in, OutputT d_out), (d_in, d_out),
                   CUBSCOPE_UNIQUE(d_in, d_out, select))
  CUBSCOPE_UNIQUES(Unique, (class KeysT), (KeysT d_data), (d_data),
                   CUBSCOPE_UNIQUE(d_data, d_data, select))

  CUBSCOPE_NAME(UniqueByKey)
  CUBSCOPE_UNIQUES(UniqueByKey, (class KeysT, class ValuesT, class KeysOutT, class ValuesOutT),
                   (KeysT d_keys_in, ValuesT d_values_in, KeysOutT d_keys_out,
                    ValuesOutT d_values_out),
                   (d_keys_in, d_values_in, d_keys_out, d_values_out),
                   CUBSCOPE_UNIQUE(d_keys_in, d_keys_out, unique_by_key)
                       .values(CUBSCOPE_IN(d_values_in), CUBSCOPE_OUT(d_values_out)))
};

CUBSCOPE_END_CLASS

#undef CUBSCOPE_CLASS
#include <cubscope/end.cuh>
