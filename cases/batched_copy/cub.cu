#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_copy.cuh>
#include <cub/device/device_memcpy.cuh>

#include "cases/batched_copy/problem.hpp"

namespace cubscope::batched_copy_cub {
namespace {

template <class T>
struct Place {
  T* base;
  const int* offsets;
  int direction;

  __host__ __device__ T* operator()(std::int64_t buffer) const {
    return base + (direction * offsets[buffer]);
  }
};

struct Size {
  const int* offsets;
  std::size_t unit;

  __host__ __device__ std::size_t operator()(std::int64_t buffer) const {
    return unit * (offsets[buffer + 1] - offsets[buffer]);
  }
};

template <class Function>
auto for_each_buffer(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), function);
}

template <bool as_bytes>
void run(BatchedCopyProblem& problem, Trial& trial) {
  BatchedCopyProblem::Items::visit(problem.input.type, [&]<class T>(T) {
    const int* offsets = problem.offsets.as<int>();
    const auto from = for_each_buffer(Place<T>{problem.input.as<T>(), offsets, 1});
    const auto to =
        for_each_buffer(Place<T>{problem.output.as<T>() + problem.output.size, offsets + 1, -1});
    const auto sizes = for_each_buffer(Size{offsets, as_bytes ? sizeof(T) : 1});
    const auto count = static_cast<std::int64_t>(problem.buffers.count);
    trial.measure_two_phase([&](void* scratch, std::size_t& bytes) {
      if constexpr (as_bytes) {
        return cub::DeviceMemcpy::Batched(scratch, bytes, from, to, sizes, count, trial.stream());
      } else {
        return cub::DeviceCopy::Batched(scratch, bytes, from, to, sizes, count, trial.stream());
      }
    });
  });
}

const RegisterVariant<BatchedCopyProblem> by_items({.name = "cub_copy",
                                                    .api = "cub::DeviceCopy::Batched"},
                                                   run<false>);
const RegisterVariant<BatchedCopyProblem> by_bytes({.name = "cub_memcpy",
                                                    .api = "cub::DeviceMemcpy::Batched"},
                                                   run<true>);

}  // namespace
}  // namespace cubscope::batched_copy_cub
