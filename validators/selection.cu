#include "validators/selection.hpp"

#include "gpu/loops.cuh"
#include "validators/gather.cuh"

// Judges a selection without making one: the right number of distinct items, each above the
// threshold, can only be all of them.

namespace cubscope {

std::size_t count_above(Executor executor, Array input, std::uint64_t threshold) {
  const auto above = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return input.ordered(i) > threshold; };
  return find_all(executor, input.size, above).count;
}

Findings check_selection(Executor executor, Array input, std::uint64_t threshold,
                         Selection selection) {
  constexpr const char* predicate_fix = "select with >, over exactly the input's items.";
  const std::size_t count = count_above(executor, input, threshold);
  if (selection.count != count) {
    return {make_finding(selection.count < count ? Rule::missing : Rule::value,
                         concat("the count is ", selection.count, ", but ", count, " items of ",
                                input.name, " are above the threshold."),
                         predicate_fix)};
  }

  Array values = selection.values;
  Array indices = selection.indices;
  values.size = indices.size = count;
  Findings findings = check_gather(executor, input, input.size, values, indices, count);

  const Hits too_low = find_all(executor, count, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return values.ordered(i) <= threshold;
  });
  if (too_low.any()) {
    findings.push_back(
        make_finding(Rule::value,
                     concat(describe_element(executor, values, too_low.first),
                            " is not above the threshold (", too_low.count, " of ", count, ")."),
                     predicate_fix));
  }

  // Indices that increase strictly are both distinct and in input order.
  const Hits backwards = find_all(executor, count, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return i > 0 && indices.raw(i) <= indices.raw(i - 1);
  });
  if (backwards.any()) {
    const std::uint64_t previous = fetch_raw(executor, indices, backwards.first - 1);
    const bool repeated = previous == fetch_raw(executor, indices, backwards.first);
    findings.push_back(make_finding(
        repeated ? Rule::duplicate : Rule::order,
        concat(describe_element(executor, indices, backwards.first), " follows ", previous, " (",
               backwards.count, " of ", count, " indices do not increase)."),
        "place items by a prefix sum of the flags; an atomic counter loses their order."));
  }
  return findings;
}

}  // namespace cubscope
