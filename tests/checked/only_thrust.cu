#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

// It is built with the checker, which covers none of its calls.
int main() try {
  thrust::device_vector<int> keys(1 << 20, 1);
  thrust::sort(keys.begin(), keys.end());
  return thrust::reduce(keys.begin(), keys.end()) == 1 << 20 ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
