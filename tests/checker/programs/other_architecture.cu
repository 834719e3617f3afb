#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <exception>

#include "spellings/mistake.hpp"

// It is built for sm_75 alone, without PTX.
int main() try {
  const Aliased a;
  thrust::sort(thrust::device, a.data, a.data + 8);
  return 0;
} catch (const std::exception&) {
  return 1;
}
