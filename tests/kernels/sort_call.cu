#include "tests/kernels/sort_call.hpp"

#include <stdexcept>
#include <utility>

#include "kernels/device_segmented_sort.cuh"
#include "kernels/device_sort.cuh"

namespace cubscope {
namespace {

struct Wide {
  double parts[3];
};

struct TooWideForRadix {
  int parts[33];
};

template <class Bits, std::size_t value_bytes>
constexpr std::size_t tile_bytes =
    sizeof(kernels::sort::RadixTileOf<
           kernels::sort::Arrays<Bits, false, kernels::sort::Opaque<value_bytes, 1>>, false>);

template <std::size_t... less_one>
constexpr bool radix_tiles_fit(std::index_sequence<less_one...> /*sizes*/) {
  return std::max({tile_bytes<std::uint8_t, less_one + 1>...,
                   tile_bytes<std::uint64_t, less_one + 1>...}) +
             1024 <=
         kernels::min_shared_bytes;
}
static_assert(radix_tiles_fit(std::make_index_sequence<kernels::sort::widest_radix_value>{}));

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
  const auto keys = [&](auto key) {
    if (call.has_null_values) {
      as(key, static_cast<cub::NullType*>(nullptr), 0);
    } else {
      as(key, static_cast<void*>(nullptr), 0);
    }
  };
  const auto pairs = [&](auto key, auto value) { as(key, &value, sizeof(value)); };
  keys(0U), keys(0), keys(std::int64_t{}), pairs(0U, 0U), pairs(0, 0.F), pairs(__half{}, 'c');
#ifdef CUBSCOPE_NATIVE_BUILD
  keys(0.F), keys(std::int16_t{}), keys(__nv_bfloat16{}), keys(std::int8_t{});
  pairs(0.F, 0.0), pairs(0.0, Wide{}), pairs(std::uint8_t{}, TooWideForRadix{});
#endif
  return status;
}

}  // namespace

template <Build build>
cudaError_t SortsAsBuilt<build>::whole(const SortCall& call, void* scratch, std::size_t& bytes) {
  return visit(call, [&]<class Key, class Value>(Typed<Key, Value> arrays) {
    if constexpr (std::is_void_v<Value>) {
      const auto sort =
          call.descending ? DeviceSort::SortKeysDescending<Key> : DeviceSort::SortKeys<Key>;
      return sort(scratch, bytes, arrays.keys_in, arrays.keys_out, call.n, call.stream);
    } else {
      const auto sort = call.descending ? DeviceSort::SortPairsDescending<Key, Value>
                                        : DeviceSort::SortPairs<Key, Value>;
      return sort(scratch, bytes, arrays.keys_in, arrays.keys_out, arrays.values_in,
                  arrays.values_out, call.n, call.stream);
    }
  });
}

template <Build build>
cudaError_t SortsAsBuilt<build>::in_segments(const SortCall& call, void* scratch,
                                             std::size_t& bytes, SortCall::Segments segments) {
  using Sort = DeviceSegmentedSort;
  const auto sort_keys = [&](auto&&... arrays) {
    return call.descending
               ? Sort::SortKeysDescending(scratch, bytes, arrays..., call.n, segments.count,
                                          segments.begins, segments.ends, call.stream)
               : Sort::StableSortKeys(scratch, bytes, arrays..., call.n, segments.count,
                                      segments.begins, segments.ends, call.stream);
  };
  const auto sort_pairs = [&](auto&&... arrays) {
    return call.descending
               ? Sort::StableSortPairsDescending(scratch, bytes, arrays..., call.n, segments.count,
                                                 segments.begins, segments.ends, call.stream)
               : Sort::SortPairs(scratch, bytes, arrays..., call.n, segments.count, segments.begins,
                                 segments.ends, call.stream);
  };
  const auto expect_current = [&](auto& both) {
    if (both.selector != 0) {
      throw std::logic_error("the wrong half is current");
    }
  };
  return visit(call, [&]<class Key, class Value>(Typed<Key, Value> arrays) {
    cub::DoubleBuffer<Key> keys(arrays.keys_in, arrays.keys_out);
    cudaError_t status = cudaSuccess;
    if constexpr (std::is_void_v<Value>) {
      if (!segments.double_buffered) {
        return sort_keys(arrays.keys_in, arrays.keys_out);
      }
      status = sort_keys(keys);
    } else {
      if (!segments.double_buffered) {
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

template <Build build>
cudaError_t SortsAsBuilt<build>::in_rows(const SortCall& call, void* scratch, std::size_t& bytes,
                                         std::int64_t rows) {
  const auto as = [&]<class Key, class Index>(Key, Index) {
    const auto sort = call.descending ? DeviceSegmentedSort::SortRowsDescending<Key, Index>
                                      : DeviceSegmentedSort::SortRows<Key, Index>;
    return sort(scratch, bytes, static_cast<const Key*>(call.keys_in),
                static_cast<Key*>(call.keys_out), static_cast<Index*>(call.values_out), rows,
                rows == 0 ? 0 : call.n / rows, call.stream);
  };
  return call.types.key == KeyType::f32 ? as(0.F, std::int64_t{}) : as(std::int16_t{}, 0);
}

template <Build build>
std::array<const void*, 2> SortsAsBuilt<build>::entries() {
  return {reinterpret_cast<const void*>(&DeviceSort::SortKeys<int>),
          reinterpret_cast<const void*>(&DeviceSegmentedSort::SortRows<std::int16_t, int>)};
}

template struct SortsAsBuilt<Build::CUBSCOPE_KERNEL_BUILD>;

}  // namespace cubscope
