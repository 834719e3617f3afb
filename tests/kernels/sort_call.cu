#include "tests/kernels/sort_call.hpp"

#include <stdexcept>

#include "kernels/device_segmented_sort.cuh"
#include "kernels/device_sort.cuh"

namespace cubscope {
namespace {

struct Wide {
  double parts[3];
};

template <class KeyT, class ValueT>
struct Typed {
  using Key = KeyT;
  using Value = ValueT;

  Key* keys_in;
  Key* keys_out;
  Value* values_in;
  Value* values_out;
};

template <class Visitor>
cudaError_t visit(const SortCall& call, Visitor visitor) {
  cudaError_t status = cudaErrorNotSupported;
  const auto as = [&]<class Key, class Value>(Key, Value*, std::size_t value_bytes) {
    if (call.types.key == key_type_of<Key>() && call.types.value_bytes == value_bytes) {
      status = visitor(Typed<Key, Value>{
          static_cast<Key*>(call.keys_in), static_cast<Key*>(call.keys_out),
          static_cast<Value*>(call.values_in), static_cast<Value*>(call.values_out)});
    }
  };
  const auto keys = [&](auto key) { as(key, static_cast<void*>(nullptr), 0); };
  const auto pairs = [&](auto key, auto value) { as(key, &value, sizeof(value)); };
  keys(0U), keys(0), keys(0.F), keys(std::int16_t{}), keys(__nv_bfloat16{}), keys(std::int64_t{});
  pairs(0U, 0U), pairs(0, 0.F), pairs(0.F, 0.0), pairs(__half{}, 'c'), pairs(0.0, Wide{});
  return status;
}

}  // namespace

cudaError_t SortCall::whole(void* scratch, std::size_t& bytes) const {
  return visit(*this, [&]<class Key, class Value>(Typed<Key, Value> arrays) {
    if constexpr (std::is_void_v<Value>) {
      const auto sort =
          descending ? DeviceSort::SortKeysDescending<Key> : DeviceSort::SortKeys<Key>;
      return sort(scratch, bytes, arrays.keys_in, arrays.keys_out, n, stream);
    } else {
      const auto sort = descending ? DeviceSort::SortPairsDescending<Key, Value>
                                   : DeviceSort::SortPairs<Key, Value>;
      return sort(scratch, bytes, arrays.keys_in, arrays.keys_out, arrays.values_in,
                  arrays.values_out, n, stream);
    }
  });
}

cudaError_t SortCall::in_segments(void* scratch, std::size_t& bytes, Segments segments) const {
  using Sort = DeviceSegmentedSort;
  const auto sort_keys = [&](auto&&... arrays) {
    return descending ? Sort::SortKeysDescending(scratch, bytes, arrays..., n, segments.count,
                                                 segments.begins, segments.ends, stream)
                      : Sort::StableSortKeys(scratch, bytes, arrays..., n, segments.count,
                                             segments.begins, segments.ends, stream);
  };
  const auto sort_pairs = [&](auto&&... arrays) {
    return descending
               ? Sort::StableSortPairsDescending(scratch, bytes, arrays..., n, segments.count,
                                                 segments.begins, segments.ends, stream)
               : Sort::SortPairs(scratch, bytes, arrays..., n, segments.count, segments.begins,
                                 segments.ends, stream);
  };
  const auto expect_current = [&](auto& both) {
    if (both.selector != (scratch == nullptr ? 0 : 1)) {
      throw std::logic_error("the wrong half is current");
    }
  };
  return visit(*this, [&]<class Key, class Value>(Typed<Key, Value> arrays) {
    cub::DoubleBuffer<Key> keys(arrays.keys_in, arrays.keys_out);
    cudaError_t status = cudaSuccess;
    if constexpr (std::is_void_v<Value>) {
      if (!segments.may_overwrite) {
        return sort_keys(arrays.keys_in, arrays.keys_out);
      }
      status = sort_keys(keys);
    } else {
      if (!segments.may_overwrite) {
        return sort_pairs(arrays.keys_in, arrays.keys_out, arrays.values_in, arrays.values_out);
      }
      cub::DoubleBuffer<Value> values(arrays.values_in, arrays.values_out);
      status = sort_pairs(keys, values);
      expect_current(values);
    }
    expect_current(keys);
    return status;
  });
}

cudaError_t SortCall::in_rows(void* scratch, std::size_t& bytes, std::int64_t rows) const {
  const auto as = [&]<class Key, class Index>(Key, Index) {
    const auto sort = descending ? DeviceSegmentedSort::SortRowsDescending<Key, Index>
                                 : DeviceSegmentedSort::SortRows<Key, Index>;
    return sort(scratch, bytes, static_cast<const Key*>(keys_in), static_cast<Key*>(keys_out),
                static_cast<Index*>(values_out), rows, rows == 0 ? 0 : n / rows, stream);
  };
  return types.key == KeyType::f32 ? as(0.F, std::int64_t{}) : as(std::int16_t{}, 0);
}

}  // namespace cubscope
