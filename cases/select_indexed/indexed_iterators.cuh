#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include "cases/select_indexed/problem.hpp"

// (index, value) pairs that exist only in iterators, so that no index array is read.

namespace cubscope {

inline auto indexed_input(const SelectProblem& problem) {
  return thrust::make_zip_iterator(thrust::make_counting_iterator(SelectProblem::Index{0}),
                                   problem.input.as<const float>());
}

inline auto indexed_output(const SelectProblem& problem) {
  return thrust::make_zip_iterator(problem.indices.as<SelectProblem::Index>(),
                                   problem.values.as<float>());
}

struct ValueAbove {
  float threshold;

  __host__ __device__ bool operator()(
      const thrust::tuple<SelectProblem::Index, float>& item) const {
    return thrust::get<1>(item) > threshold;
  }
};

}  // namespace cubscope
