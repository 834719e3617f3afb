#pragma once

#include <cstddef>

#include "gpu/guarded_buffer.hpp"
#include "gpu/loops.cuh"
#include "validators/contents.hpp"

// For arrays whose element i follows from i. `raw_at(i)` gives its raw bits, on the host or the
// device; an integer wraps round to the array's width.

namespace cubscope {
namespace detail {

template <class RawAt>
struct SetEach {
  Array array;
  RawAt raw_at;

  CUBSCOPE_HOST_DEVICE void operator()(std::size_t i) const { array.set_raw(i, raw_at(i)); }
};

}  // namespace detail

template <class RawAt>
Array fill_each(Executor executor, Array array, RawAt raw_at) {
  for_each_index(executor, array.size, detail::SetEach<RawAt>{array, raw_at});
  return array;
}

/// Rule `value`.
template <class RawAt>
Findings check_each(Executor executor, Array output, RawAt raw_at) {
  const GuardedBuffer expected(executor, "expected", output.type, output.size, 0);
  return check_equal(executor, output, fill_each(executor, expected.array(), raw_at));
}

}  // namespace cubscope
