#pragma once

#ifndef CUBSCOPE_WARN_IN_CHECKED_HEADERS
#pragma GCC system_header
#endif

#include <cubscope/begin_cub.cuh>
#define DeviceScan UncheckedDeviceScan
#include_next <cub/device/device_scan.cuh>
#undef DeviceScan
#include <cubscope/end_cub.cuh>
#include <cubscope/overload.cuh>

#define CUBSCOPE_CLASS "DeviceScan"

// `in` and `out` are one parameter in the forms that work in place. The last argument is the type
// of the initial value.
#define CUBSCOPE_SCAN(is_exclusive, in, out, op, ...) \
  Contract(Primitive::scan)                           \
      .exclusive(is_exclusive)                        \
      .values(CUBSCOPE_IN(in), CUBSCOPE_OUT(out))     \
      .items(num_items)                               \
      .combined_by(op, Tag<Value<decltype(in)>, __VA_ARGS__>())

#define CUBSCOPE_BY_KEY(...)                        \
  CUBSCOPE_SCAN(__VA_ARGS__)                        \
      .with(&Call::keys_in, CUBSCOPE_IN(d_keys_in)) \
      .compared_by(equality_op, Tag<KeysT>())

#define CUBSCOPE_SUMS(Name, is_exclusive)                                                       \
  using Base::Name;                                                                             \
  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class NumItemsT> CUBSCOPE_FUNCTION Name(       \
      CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, NumItemsT num_items, CUBSCOPE_STREAM) {     \
    CUBSCOPE_CHECK(Name, (d_in, d_out, num_items),                                              \
                   CUBSCOPE_SCAN(is_exclusive, d_in, d_out, Plus(), Value<InputT>));            \
  }                                                                                             \
  CUBSCOPE_TEMPLATE<class DataT, class NumItemsT> CUBSCOPE_FUNCTION Name(                       \
      CUBSCOPE_SCRATCH, DataT d_data, NumItemsT num_items, CUBSCOPE_STREAM) {                   \
    CUBSCOPE_CHECK(Name, (d_data, num_items),                                                   \
                   CUBSCOPE_SCAN(is_exclusive, d_data, d_data, Plus(), Value<DataT>));          \
  }                                                                                             \
  using Base::Name##ByKey;                                                                      \
  CUBSCOPE_TEMPLATE<class KeysT, class InputT, class OutputT,                                   \
                    class EqualityOpT = ::cuda::std::equal_to<>,                                \
                    class NumItemsT = ::std::uint32_t>                                          \
      CUBSCOPE_FUNCTION Name##ByKey(CUBSCOPE_SCRATCH, KeysT d_keys_in, InputT d_values_in,      \
                                    OutputT d_values_out, NumItemsT num_items,                  \
                                    EqualityOpT equality_op = EqualityOpT(), CUBSCOPE_STREAM) { \
    CUBSCOPE_CHECK(                                                                             \
        Name##ByKey, (d_keys_in, d_values_in, d_values_out, num_items, equality_op),            \
        CUBSCOPE_BY_KEY(is_exclusive, d_values_in, d_values_out, Plus(), Value<InputT>));       \
  }

CUB_NAMESPACE_BEGIN

struct DeviceScan : UncheckedDeviceScan {
  using Base = UncheckedDeviceScan;

  CUBSCOPE_SUMS(ExclusiveSum, true)
  CUBSCOPE_SUMS(InclusiveSum, false)

  using Base::ExclusiveScan;
  using Base::ExclusiveScanByKey;
  using Base::InclusiveScan;
  using Base::InclusiveScanByKey;
  using Base::InclusiveScanInit;

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class ScanOpT, class InitT, class NumItemsT>
      CUBSCOPE_FUNCTION ExclusiveScan(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, ScanOpT scan_op,
                                      InitT init_value, NumItemsT num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(ExclusiveScan, (d_in, d_out, scan_op, init_value, num_items),
                   CUBSCOPE_SCAN(true, d_in, d_out, scan_op, InitT).starting_from(init_value));
  }

  CUBSCOPE_TEMPLATE<class DataT, class ScanOpT, class InitT, class NumItemsT> CUBSCOPE_FUNCTION
  ExclusiveScan(CUBSCOPE_SCRATCH, DataT d_data, ScanOpT scan_op, InitT init_value,
                NumItemsT num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(ExclusiveScan, (d_data, scan_op, init_value, num_items),
                   CUBSCOPE_SCAN(true, d_data, d_data, scan_op, InitT).starting_from(init_value));
  }

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class ScanOpT, class InitT,
                    class InitIteratorT = InitT*, class NumItemsT = int>
      CUBSCOPE_FUNCTION ExclusiveScan(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, ScanOpT scan_op,
                                      FutureValue<InitT, InitIteratorT> init_value,
                                      NumItemsT num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(ExclusiveScan, (d_in, d_out, scan_op, init_value, num_items),
                   CUBSCOPE_SCAN(true, d_in, d_out, scan_op, InitT).starting_from(init_value));
  }

  CUBSCOPE_TEMPLATE<class DataT, class ScanOpT, class InitT, class InitIteratorT = InitT*,
                    class NumItemsT = int>
      CUBSCOPE_FUNCTION ExclusiveScan(CUBSCOPE_SCRATCH, DataT d_data, ScanOpT scan_op,
                                      FutureValue<InitT, InitIteratorT> init_value,
                                      NumItemsT num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(ExclusiveScan, (d_data, scan_op, init_value, num_items),
                   CUBSCOPE_SCAN(true, d_data, d_data, scan_op, InitT).starting_from(init_value));
  }

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class ScanOpT, class NumItemsT> CUBSCOPE_FUNCTION
  InclusiveScan(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out, ScanOpT scan_op, NumItemsT num_items,
                CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(InclusiveScan, (d_in, d_out, scan_op, num_items),
                   CUBSCOPE_SCAN(false, d_in, d_out, scan_op, Value<InputT>));
  }

  CUBSCOPE_TEMPLATE<class DataT, class ScanOpT, class NumItemsT> CUBSCOPE_FUNCTION InclusiveScan(
      CUBSCOPE_SCRATCH, DataT d_data, ScanOpT scan_op, NumItemsT num_items, CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(InclusiveScan, (d_data, scan_op, num_items),
                   CUBSCOPE_SCAN(false, d_data, d_data, scan_op, Value<DataT>));
  }

  CUBSCOPE_TEMPLATE<class InputT, class OutputT, class ScanOpT, class InitT, class NumItemsT>
      CUBSCOPE_FUNCTION InclusiveScanInit(CUBSCOPE_SCRATCH, InputT d_in, OutputT d_out,
                                          ScanOpT scan_op, InitT init_value, NumItemsT num_items,
                                          CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(InclusiveScanInit, (d_in, d_out, scan_op, init_value, num_items),
                   CUBSCOPE_SCAN(false, d_in, d_out, scan_op, InitT).starting_from(init_value));
  }

  CUBSCOPE_TEMPLATE<class KeysT, class InputT, class OutputT, class ScanOpT, class InitT,
                    class EqualityOpT = ::cuda::std::equal_to<>, class NumItemsT = ::std::uint32_t>
      CUBSCOPE_FUNCTION ExclusiveScanByKey(CUBSCOPE_SCRATCH, KeysT d_keys_in, InputT d_values_in,
                                           OutputT d_values_out, ScanOpT scan_op, InitT init_value,
                                           NumItemsT num_items,
                                           EqualityOpT equality_op = EqualityOpT(),
                                           CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(
        ExclusiveScanByKey,
        (d_keys_in, d_values_in, d_values_out, scan_op, init_value, num_items, equality_op),
        CUBSCOPE_BY_KEY(true, d_values_in, d_values_out, scan_op, InitT).starting_from(init_value));
  }

  CUBSCOPE_TEMPLATE<class KeysT, class InputT, class OutputT, class ScanOpT,
                    class EqualityOpT = ::cuda::std::equal_to<>, class NumItemsT = ::std::uint32_t>
      CUBSCOPE_FUNCTION InclusiveScanByKey(CUBSCOPE_SCRATCH, KeysT d_keys_in, InputT d_values_in,
                                           OutputT d_values_out, ScanOpT scan_op,
                                           NumItemsT num_items,
                                           EqualityOpT equality_op = EqualityOpT(),
                                           CUBSCOPE_STREAM) {
    CUBSCOPE_CHECK(InclusiveScanByKey,
                   (d_keys_in, d_values_in, d_values_out, scan_op, num_items, equality_op),
                   CUBSCOPE_BY_KEY(false, d_values_in, d_values_out, scan_op, Value<InputT>));
  }
};

CUB_NAMESPACE_END

#undef CUBSCOPE_CLASS
