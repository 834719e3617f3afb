#include <cstdio>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <cub/util_allocator.cuh>
#include <cuda/std/tuple>
#include <sstream>
#include <string>

#include "kernels/pool_annotations.hpp"
#include "scenario.hpp"

namespace scenario::radix_sorts {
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

#define EACH_FORM(CALL, Keys, Pairs, T, ...)                                                     \
  do {                                                                                           \
    auto* keys = reinterpret_cast<T*>(generate<int>(n, noise));                                  \
    T* out = space<T>(n);                                                                        \
    DoubleBuffer<T> halves(keys, out);                                                           \
    DoubleBuffer<int> value_halves(positions(), space<int>(n));                                  \
    CALL(Sort::Keys, keys, out, __VA_ARGS__);                                                    \
    CALL(Sort::Pairs, keys, out, value_halves.Current(), value_halves.Alternate(), __VA_ARGS__); \
    CALL(Sort::Pairs, halves, value_halves, __VA_ARGS__);                                        \
    CALL(Sort::Keys, halves, __VA_ARGS__);                                                       \
  } while (false)

SCENARIO(radix_sort_overloads) {
  EACH_FORM(VALIDATED, SortKeys, SortPairs, int, n);
  EACH_FORM(VALIDATED, SortKeysDescending, SortPairsDescending, int, n, 0, 32);
  EACH_FORM(LEGAL, SortKeys, SortPairs, Date, n, ByYearAndDay());
  EACH_FORM(LEGAL, SortKeys, SortPairs, Date, n, ByYearAndDay(), 0, 32);
  EACH_FORM(LEGAL, SortKeysDescending, SortPairsDescending, Date, n, ByYearAndDay());
  EACH_FORM(LEGAL, SortKeysDescending, SortPairsDescending, Date, n, ByYearAndDay(), 0, 32);
}

/// ADVISED holds "begin end" for each of the sites, to see whether their results stay the same.
template <class T, class Call>
void sort_as_advised(int site, const std::vector<T*>& inputs, Call call) {
  const char* advised = std::getenv("ADVISED");
  std::istringstream ranges(advised != nullptr ? advised : "");
  int begin = 0;
  int end = 32;
  for (int i = 0; advised != nullptr && i <= site; ++i) {
    ranges >> begin >> end;
  }
  std::size_t digest = 0;
  for (T* keys : inputs) {
    std::string sorted(n * sizeof(T), '\0');
    T* out = space<T>(n);
    call(keys, out, begin, end);
    check(cudaMemcpy(sorted.data(), out, sorted.size(), cudaMemcpyDeviceToHost));
    digest = (digest * 31) + std::hash<std::string>{}(sorted);
  }
  std::printf("result %zu\n", digest);
}

#define ADVISED_SITE(site, T, Name, ...)                                            \
  sort_as_advised<T>(site, {__VA_ARGS__}, [](T* keys, T* out, int begin, int end) { \
    std::printf("site %d %d\n", site, __LINE__);                                    \
    LEGAL(Sort::Name, keys, out, n, begin, end);                                    \
  })

SCENARIO(radix_sorts_with_advice) {
  auto* floats = generate<float>(n, [](std::size_t i) { return i % 4; });
  int* small = random_below(32);
  ADVISED_SITE(0, int, SortKeys, small, generate<int>(n, noise), small);
  expect("note slow-shape: in all 2 calls", __FILE__, __LINE__ + 1);
  ADVISED_SITE(1, int, SortKeysDescending, small, random_below(1 << 20));
  expect("note slow-shape: [22, 31)", __FILE__, __LINE__ + 1);
  ADVISED_SITE(2, float, SortKeys, floats);
  ADVISED_SITE(3, float, SortKeysDescending, floats);
}

SCENARIO(radix_sort_legal_calls) {
  int* pool = random_below(30, std::size_t{4} * n);
  int* second = pool + n;
  DoubleBuffer<int> halves(pool, second);
  VALIDATED(Sort::SortKeys, halves, n, 0, 5);
  VALIDATED(Sort::SortPairs, pool, second, second + n, second + n + n, n, 0, 5);
  DoubleBuffer<cub::NullType> no_values;
  VALIDATED(Sort::SortPairs, halves, no_values, n, 0, 5);
  LEGAL(Sort::SortKeys, static_cast<int*>(nullptr), static_cast<int*>(nullptr), 0);

  // Size queries with null, aliased and wild pointers, and with more items than the call has.
  std::size_t bytes = 0;
  int on_host = 0;
  check(Sort::SortKeys<int>(nullptr, bytes, nullptr, nullptr, n));
  check(Sort::SortKeys(nullptr, bytes, pool, pool, n));
  check(Sort::SortKeys(nullptr, bytes, &on_host, &on_host + 1, 2 * n));
  check(Sort::SortKeys(allocate(bytes), bytes, pool, second, n, 0, 5));
  // The same query again, to work out where the scratch lay.
  check(Sort::SortKeys(nullptr, bytes, pool, second, n, 0, 5));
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
  FINDS("warning bit-range: [1, 32)", Sort::SortKeys, keys, out, 20, 1, 32);
  FINDS("note bit-range: in order", Sort::SortKeysDescending, keys, out, 20, 1, 32);
  FINDS("warning bit-range: [0, 8)", Sort::SortKeys, signs, out, 3, 0, 8);
  FINDS("error bit-range: 40", Sort::SortKeys, keys, out, 20, 0, 40);
  FINDS("error bit-range: 9", Sort::SortKeys, keys, out, 0, 9, 3);
  FINDS("note slow-shape: 3 of 4 passes", Sort::SortKeys, small, out, n);
  int* of_20_bits = random_below(1 << 20);
  FINDS("note slow-shape: 1 of 4 passes", Sort::SortKeys, of_20_bits, out, n);
  auto* floats = generate<float>(n, [](std::size_t i) { return i % 4; });
  auto* sorted = space<float>(n);
  FINDS("warning bit-range: for -0", Sort::SortKeysDescending, floats, sorted, n, 22, 31);
}

SCENARIO(radix_sort_short_buffers) {
  int* keys = random_below(1000, 1000);
  int* out = space<int>(999);
  FINDS("error out-of-bounds: d_keys_out needs 1000 items", Sort::SortKeys, keys, out, 1000);
}

SCENARIO(dispatch_layer) {
  int* keys = random_below(1000);
  cub::DoubleBuffer<int> halves(keys, space<int>(n));
  cub::DoubleBuffer<cub::NullType> no_values;
#if CUB_VERSION < 300000
  using Dispatch = cub::DispatchRadixSort<false, int, cub::NullType, unsigned>;
#else
  using Dispatch = cub::DispatchRadixSort<cub::SortOrder::Ascending, int, cub::NullType, unsigned>;
#endif
  LEGAL(Dispatch::Dispatch, halves, no_values, n, 0, 32, true, nullptr);
  VALIDATED(cub::DeviceRadixSort::SortKeys, halves, 100);
}

SCENARIO(scratch_for_another_count) {
  constexpr int count = 1 << 20;
  auto* in = space<unsigned>(count + count);
  auto* out = space<unsigned>(count + count);
  Scratch scratch(BOUND(cub::DeviceRadixSort::SortKeys, in, out, count));
  FINDS_WITH(scratch, "error temp-storage: The cause is the count's type",
             cub::DeviceRadixSort::SortKeys, in, out, std::size_t{count});
  FINDS_WITH(scratch, "error temp-storage: a query for 1048576 items",
             cub::DeviceRadixSort::SortKeys, in, out, 2 * count);
}

SCENARIO(pointers_into_a_caching_allocator) {
  constexpr int count = 60'000;
  cub::CachingDeviceAllocator pool;
  auto* in = generate<unsigned>(count, noise);
  unsigned* out = nullptr;
  check(pool.DeviceAllocate(reinterpret_cast<void**>(&out), 200'000));
  FINDS("error out-of-bounds: its allocation ends after 50000", cub::DeviceRadixSort::SortKeys, in,
        out, count);
  VALIDATED(cub::DeviceRadixSort::SortKeys, in, out, 50'000);
  check(pool.DeviceFree(out));
  FINDS("error pointer: it was freed", cub::DeviceRadixSort::SortKeys, in, out, 50'000);
}

SCENARIO(pointers_into_an_annotated_pool) {
  auto* pool = space<unsigned>(2000);
  cubscope::pool_allocated(pool, 1000 * sizeof(unsigned));
  cubscope::pool_allocated(pool + 1024, 900 * sizeof(unsigned));
  VALIDATED(cub::DeviceRadixSort::SortKeys, pool, pool + 1024, 900);
  FINDS("error out-of-bounds: d_keys_out needs 901", cub::DeviceRadixSort::SortKeys, pool,
        pool + 1024, 901);
  cubscope::pool_freed(pool);
  FINDS("error pointer: d_keys_in", cub::DeviceRadixSort::SortKeys, pool, pool + 1024, 900);
}

}  // namespace
}  // namespace scenario::radix_sorts
