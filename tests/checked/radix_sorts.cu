#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/tuple>

#include "scenario.hpp"

namespace scenario {
namespace {

using cub::DoubleBuffer;
using Sort = cub::DeviceRadixSort;

struct Date {
  short year;
  short day;
};

struct ByYearAndDay {
  __host__ __device__ cuda::std::tuple<short&, short&> operator()(Date& date) const {
    return {date.year, date.day};
  }
};

#define EACH_FORM(Keys, Pairs, T, ...)                                                  \
  {                                                                                     \
    auto* keys = reinterpret_cast<T*>(generate<int>(n, noise));                         \
    T* out = space<T>(n);                                                               \
    DoubleBuffer<T> halves(keys, out);                                                  \
    DoubleBuffer<int> value_halves(positions(), space<int>(n));                         \
    VALIDATED(Sort::Keys, keys, out, __VA_ARGS__);                                      \
    VALIDATED(Sort::Pairs, keys, out, value_halves.Current(), value_halves.Alternate(), \
              __VA_ARGS__);                                                             \
    VALIDATED(Sort::Pairs, halves, value_halves, __VA_ARGS__);                          \
    VALIDATED(Sort::Keys, halves, __VA_ARGS__);                                         \
  }

SCENARIO(radix_sort_overloads){
    EACH_FORM(SortKeys, SortPairs, int, n) EACH_FORM(SortKeysDescending, SortPairsDescending, int,
                                                     n, 0, 32)
        EACH_FORM(SortKeys, SortPairs, Date, n, ByYearAndDay()) EACH_FORM(SortKeys, SortPairs, Date,
                                                                          n, ByYearAndDay(), 0, 32)
            EACH_FORM(SortKeysDescending, SortPairsDescending, Date, n, ByYearAndDay())
                EACH_FORM(SortKeysDescending, SortPairsDescending, Date, n, ByYearAndDay(), 0, 32)}

SCENARIO(radix_sort_legal_calls) {
  int* pool = random_below(30, std::size_t{4} * n);
  int* second = pool + n;
  DoubleBuffer<int> halves(pool, second);
  VALIDATED(Sort::SortKeys, halves, n, 0, 5);
  VALIDATED(Sort::SortPairs, pool, second, second + n, second + n + n, n, 0, 5);
  LEGAL(Sort::SortKeys, static_cast<int*>(nullptr), static_cast<int*>(nullptr), 0);

  // Size queries with null, aliased and wild pointers, and with more items than the call has.
  std::size_t bytes = 0;
  int on_host = 0;
  check(Sort::SortKeys<int>(nullptr, bytes, nullptr, nullptr, n));
  check(Sort::SortKeys(nullptr, bytes, pool, pool, n));
  check(Sort::SortKeys(nullptr, bytes, &on_host, &on_host + 1, 2 * n));
  check(Sort::SortKeys(allocate(bytes), bytes, pool, second, n));
}

SCENARIO(radix_sort_overlaps) {
  int* keys = random_below(30, 1024);
  int* values = positions(1024);
  int* out = space<int>(1024);
  DoubleBuffer<int> same(keys, keys);
  FINDS("error overlap: d_keys_out is d_keys_in (2000 bytes)", Sort::SortKeys, keys, keys, 500);
  FINDS("error overlap: d_keys_out", Sort::SortKeysDescending, keys, keys + 499, 500);
  FINDS("error overlap: d_values_out is d_keys_out", Sort::SortPairs, keys, out, values, out, 500);
  FINDS("error overlap: d_keys.Alternate()", Sort::SortKeys, same, 500);
  FINDS("note overlap: only read", Sort::SortPairs, keys, out, keys, values, 500);
}

SCENARIO(radix_sort_bit_ranges) {
  int* keys = generate<int>(20, [](std::size_t i) { return 20 - i; });
  int* signs = upload<int>({3, -1, 2});
  int* small = random_below(31);
  int* out = space<int>(n);
  FINDS("warning bit-range: [0, 4)", Sort::SortKeys, keys, out, 20, 0, 4);
  FINDS("warning bit-range: [1, 32)", Sort::SortKeysDescending, keys, out, 20, 1, 32);
  FINDS("warning bit-range: [0, 8)", Sort::SortKeys, signs, out, 3, 0, 8);
  FINDS("error bit-range: 40", Sort::SortKeys, keys, out, 20, 0, 40);
  FINDS("error bit-range: 9", Sort::SortKeys, keys, out, 0, 9, 3);
  FINDS("note slow-shape: 3 of 4 passes", Sort::SortKeys, small, out, n);
}

SCENARIO(radix_sort_short_buffers) {
  int* keys = random_below(1000, 1000);
  int* out = space<int>(999);
  FINDS("error out-of-bounds: d_keys_out needs 1000 items", Sort::SortKeys, keys, out, 1000);
}

}  // namespace
}  // namespace scenario
