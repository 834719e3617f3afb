#include "validators/placement.hpp"

#include "gpu/prefix.cuh"
#include "validators/defects.hpp"

// An item's slot is the number of its part's items before it, so a scan of the labels tells where
// each must stand.

namespace cubscope {

std::size_t count_part(Executor executor, Part part) {
  const auto belongs = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return part.labels.raw(i) == part.label; };
  return find_all(executor, part.labels.size, belongs).count;
}

Findings check_placement(Executor executor, Array input, Array output, Part part) {
  const auto belongs = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return WrappingSum{part.labels.raw(i) == part.label ? 1U : 0U};
  };
  const auto judge = [=] CUBSCOPE_HOST_DEVICE(std::size_t i, WrappingSum before,
                                              WrappingSum through) {
    const std::size_t slot = part.from_back ? input.size - 1 - before.value : before.value;
    // By `ordered`, since a run of equal keys may be named by its +0 or its -0.
    const bool right = through.value == before.value || output.ordered(slot) == input.ordered(i);
    return right ? Witness{} : Witness{1, slot, Number::at(input, i)};
  };
  return explain_wrong(executor, output,
                       fold_prefixes<Witness, WrappingSum>(executor, input.size, belongs, judge));
}

}  // namespace cubscope
