#pragma once

#include <cstddef>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/loops.cuh"

namespace cubscope {

/// Rule `value`: each index lies in its row, and each value is the input at its index, bit for
/// bit. `input` has rows of `row_length`; `values` and `indices` have rows of `picked`.
static inline Findings check_gather(Executor executor, Array input, std::size_t row_length,
                                    Array values, Array indices, std::size_t picked) {
  const Hits outside = find_all(executor, indices.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return indices.raw(i) >= row_length;
  });
  if (outside.any()) {
    return {make_finding(
        Rule::value,
        concat(describe_element(executor, indices, outside.first), " is no index into ", row_length,
               " items (", outside.count, " of ", indices.size, " indices)."),
        "write each item's position, counted from the start of its own list.")};
  }
  const Hits wrong = find_all(executor, indices.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return values.raw(i) != input.raw((i / picked * row_length) + indices.raw(i));
  });
  if (!wrong.any()) {
    return {};
  }
  const std::size_t source =
      (wrong.first / picked * row_length) + fetch_raw(executor, indices, wrong.first);
  return {
      make_finding(Rule::value,
                   concat(describe_element(executor, values, wrong.first),
                          ", but its index points at ", describe_element(executor, input, source),
                          " (", wrong.count, " of ", values.size, " values)."),
                   "move each value together with its index, and return its original bits.")};
}

}  // namespace cubscope
