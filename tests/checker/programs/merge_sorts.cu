#include <cmath>
#include <cub/device/device_merge_sort.cuh>

#include "scenario.hpp"

namespace scenario::merge_sorts {
namespace {

using Sort = cub::DeviceMergeSort;

struct Before {
  bool or_equal = false;

  template <class T>
  __device__ bool operator()(T a, T b) const {
    return a < b || (or_equal && a == b);
  }
};

SCENARIO(merge_sort_overloads) {
  int* keys = random_below(1000);
  int* values = positions();
  int* keys_out = space<int>(n);
  int* values_out = space<int>(n);
  VALIDATED(Sort::SortKeysCopy, keys, keys_out, n, Before());
  VALIDATED(Sort::StableSortKeysCopy, keys, keys_out, n, Before());
  VALIDATED(Sort::SortPairsCopy, keys, values, keys_out, values_out, n, Before());
  VALIDATED(Sort::StableSortPairs, keys, values, n, Before());
  VALIDATED(Sort::SortPairs, random_below(1000), values, n, Before());
  VALIDATED(Sort::SortKeys, values, n, Before());
  VALIDATED(Sort::StableSortKeys, values_out, n, Before());

  // Without items it asks for no bytes, so its second call is null too.
  std::size_t bytes = 0;
  check(Sort::SortKeys(nullptr, bytes, keys, 0, Before()));
  check(Sort::SortKeys(nullptr, bytes, keys, 0, Before()));
}

SCENARIO(merge_sort_indices_by_a_device_lambda) {
  const int* table = random_below(1000);
  int* indices = positions();
  const auto by_table = [table] __device__(int a, int b) { return table[a] > table[b]; };
  VALIDATED(Sort::StableSortKeys, indices, n, by_table);
}

SCENARIO(merge_sort_mistakes) {
  int* keys = random_below(10, 100);
  auto* with_nan = upload<float>({3, 1, NAN, 2});
  FINDS("error overlap: d_output_keys is d_input_keys", Sort::SortKeysCopy, keys, keys, 100,
        Before());
  FINDS("error overlap: d_items is d_keys", Sort::SortPairs, keys, keys, 100, Before());
  FINDS("error operator: compare_op(a, a) is true", Sort::SortKeys, keys, 100, Before{true});
  FINDS("error operator: nan", Sort::SortKeys, with_nan, 4, Before());
}

}  // namespace
}  // namespace scenario::merge_sorts
