#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>

namespace cubscope {

struct TimesLength {
  int length;

  __host__ __device__ int operator()(int segment) const { return segment * length; }
};

/// The begin offsets of equally long segments; one further on, their end offsets.
inline auto even_offsets(std::size_t length) {
  return thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                         TimesLength{static_cast<int>(length)});
}

}  // namespace cubscope
