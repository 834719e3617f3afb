#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceSelect UncheckedDeviceSelect
#include_next <cub/device/device_select.cuh>
#undef DeviceSelect
#include <cubscope/end_cub.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceSelect"

#define CUBSCOPE_SELECTION(in, out, selected)       \
  Contract(Primitive::select)                       \
      .values(CUBSCOPE_IN(in), CUBSCOPE_OUT(out))   \
      .with(&Call::flags, selected)                 \
      .counted_in(CUBSCOPE_OUT(d_num_selected_out)) \
      .items(num_items)

#define CUBSCOPE_UNIQUE(in, out)                    \
  Contract(Primitive::unique)                       \
      .keys(CUBSCOPE_IN(in), CUBSCOPE_OUT(out))     \
      .counted_in(CUBSCOPE_OUT(d_num_selected_out)) \
      .items(num_items)

CUB_NAMESPACE_BEGIN

struct DeviceSelect : UncheckedDeviceSelect {
  using Base = UncheckedDeviceSelect;

  using Base::Flagged;
  using Base::FlaggedIf;
  using Base::If;
  using Base::Unique;
  using Base::UniqueByKey;

  CUBSCOPE_TEMPLATE<class InputT, class FlagsT, class OutputT, class CountT> CUBSCOPE_FUNCTION
  Flagged(CUBSCOPE_SCRATCH, InputT d_in, FlagsT d_flags, OutputT d_out, CountT d_num_selected_out,
          ::std::int64_t num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(Flagged, (d_in, d_flags, d_out, d_num_selected_out, num_items),
                   CUBSCOPE_SELECTION(d_in, d_out, CUBSCOPE_IN(d_flags)));
  }

  CUBSCOPE_TEMPLATE<class DataT, class FlagsT, class CountT> CUBSCOPE_FUNCTION
  Flagged(CUBSCOPE_SCRATCH, DataT d_data, FlagsT d_flags, CountT d_num_selected_out,
          ::std::int64_t num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(Flagged, (d_data, d_flags, d_num_selected_out, num_items),
                   CUBSCOPE_SELECTION(d_data, d_data, CUBSCOPE_IN(d_flags)));
  }

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class CountT, class SelectOpT> CUBSCOPE_FUNCTION
  If(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, CountT d_num_selected_out,
     ::std::int64_t num_items, SelectOpT select_op, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(If, (d_in, d_out, d_num_selected_out, num_items, select_op),
                   CUBSCOPE_SELECTION(d_in, d_out, CUBSCOPE_TESTED(d_in, select_op)));
  }

  CUBSCOPE_TEMPLATE<class DataT, class CountT, class SelectOpT> CUBSCOPE_FUNCTION
  If(CUBSCOPE_SCRATCH, DataT d_data, CountT d_num_selected_out, ::std::int64_t num_items,
     SelectOpT select_op, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(If, (d_data, d_num_selected_out, num_items, select_op),
                   CUBSCOPE_SELECTION(d_data, d_data, CUBSCOPE_TESTED(d_data, select_op)));
  }

  CUBSCOPE_TEMPLATE<class InputT, class FlagsT, class OutputT, class CountT, class SelectOpT>
      CUBSCOPE_FUNCTION FlaggedIf(CUBSCOPE_SCRATCH, InputT d_in, FlagsT d_flags, OutputT d_out,
                                  CountT d_num_selected_out, ::std::int64_t num_items,
                                  SelectOpT select_op, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(FlaggedIf, (d_in, d_flags, d_out, d_num_selected_out, num_items, select_op),
                   CUBSCOPE_SELECTION(d_in, d_out, CUBSCOPE_TESTED(d_flags, select_op)));
  }

  CUBSCOPE_TEMPLATE<class DataT, class FlagsT, class CountT, class SelectOpT> CUBSCOPE_FUNCTION
  FlaggedIf(CUBSCOPE_SCRATCH, DataT d_data, FlagsT d_flags, CountT d_num_selected_out,
            ::std::int64_t num_items, SelectOpT select_op, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(FlaggedIf, (d_data, d_flags, d_num_selected_out, num_items, select_op),
                   CUBSCOPE_SELECTION(d_data, d_data, CUBSCOPE_TESTED(d_flags, select_op)));
  }

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class CountT> CUBSCOPE_FUNCTION
  Unique(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, CountT d_num_selected_out,
         ::std::int64_t num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(Unique, (d_in, d_out, d_num_selected_out, num_items),
                   CUBSCOPE_UNIQUE(d_in, d_out));
  }

  CUBSCOPE_TEMPLATE<class KeysT, class ValuesT, class KeysOutT, class ValuesOutT, class CountT,
                    class NumItemsT, class EqualityOpT>
  CUBSCOPE_FUNCTION_IF(!::std::is_convertible_v<EqualityOpT, cudaStream_t>)
      UniqueByKey(CUBSCOPE_SCRATCH, KeysT d_keys_in, ValuesT d_values_in, KeysOutT d_keys_out,
                  ValuesOutT d_values_out, CountT d_num_selected_out, NumItemsT num_items,
                  EqualityOpT equality_op, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(UniqueByKey,
                   (d_keys_in, d_values_in, d_keys_out, d_values_out, d_num_selected_out, num_items,
                    equality_op),
                   CUBSCOPE_UNIQUE(d_keys_in, d_keys_out)
                       .values(CUBSCOPE_IN(d_values_in), CUBSCOPE_OUT(d_values_out))
                       .compared_by(equality_op, Tag<KeysT>()));
  }

  CUBSCOPE_TEMPLATE<class KeysT, class ValuesT, class KeysOutT, class ValuesOutT, class CountT,
                    class NumItemsT>
      CUBSCOPE_FUNCTION UniqueByKey(CUBSCOPE_SCRATCH, KeysT d_keys_in, ValuesT d_values_in,
                                    KeysOutT d_keys_out, ValuesOutT d_values_out,
                                    CountT d_num_selected_out, NumItemsT num_items,
                                    CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(
        UniqueByKey,
        (d_keys_in, d_values_in, d_keys_out, d_values_out, d_num_selected_out, num_items),
        CUBSCOPE_UNIQUE(d_keys_in, d_keys_out)
            .values(CUBSCOPE_IN(d_values_in), CUBSCOPE_OUT(d_values_out)));
  }
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
