#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <cub/cub.cuh>
#include <thread>

#include "mistake.hpp"

namespace {

// The checker's own names must not get in the way of a program's.
struct Call {};
struct Contract {};
struct Site {};

namespace primitives = cub;
using Reduce = cub::DeviceReduce;

#define SUM(a) cub::DeviceReduce::Sum((a).scratch, (a).bytes, (a).data, (a).data, 2)

template <class Class, class Count>
void in_template(Aliased& a, Count count) {
  Class::Sum(a.scratch, a.bytes, a.data, a.data, count);  // found
}

void with_using_directive(Aliased& a) {
  using namespace cub;
  DeviceReduce::Sum(a.scratch, a.bytes, a.data, a.data, 2);  // found
}

struct Derived : cub::DeviceReduce {
  static void call(Aliased& a) {
    Sum(a.scratch, a.bytes, a.data, a.data, 2);  // found
  }
};

}  // namespace

int main() {
  Aliased a;
  int* const d = a.data;
  const thrust::device_ptr<int> wrapped(d);
  cub::DeviceReduce::Sum(a.scratch, a.bytes, d, d, 2);               // found
  ::cub::DeviceReduce::Sum(a.scratch, a.bytes, d, d, 2, nullptr);    // found
  primitives::DeviceReduce::Sum(a.scratch, a.bytes, d, d, 2, {});    // found
  Reduce::Sum<int*, int*, int>(a.scratch, a.bytes, d, d, short{2});  // found
  Reduce::Sum(a.scratch, a.bytes, wrapped, d, 2);                    // found
  // NOLINTNEXTLINE(modernize-use-nullptr): people write it so.
  Reduce::Sum(a.scratch, a.bytes, d, d, 2, 0);  // found
  cudaError_t (*const typed)(void*, std::size_t&, int*, int*, int, cudaStream_t) = Reduce::Sum;
  typed(a.scratch, a.bytes, d, d, 2, nullptr);  // found
  SUM(a);                                       // found
  in_template<Reduce>(a, 2);
  with_using_directive(a);
  Derived::call(a);
  std::thread([&] { SUM(a); }).join();  // found
  call_in_wrapped_library();

  if (cudaDeviceSynchronize() == cudaSuccess) {
    thrust::reduce(thrust::device, d, d + 2);
  }
  return call_in_device_code() ? 0 : 9;
}
