#include "validators/sums.hpp"

#include <iomanip>

#include "core/declined.hpp"
#include "validators/folds.hpp"

// Asks the judge of folds.hpp about each kind of sum, and puts its verdict into words.

namespace cubscope {
namespace {

Findings check_sums(Executor executor, Arithmetic::Shape shape, Array input, Segments segments,
                    Array output, Summation summation) {
  const Arithmetic sums{.shape = shape,
                        .accumulator = input.type,
                        .items = input,
                        .segments = segments,
                        .summation = summation};
  const Defects defects = judge_arithmetic(executor, sums, output);
  // A time needs a result that passed; only integers may wrap.
  Witness wrong = defects.wrong;
  wrong.add(defects.doubtful);
  Witness unchecked = defects.unjudged;
  unchecked.add(is_float(input.type) ? defects.overflowed : Witness{});
  if (wrong.count == 0 && unchecked.count != 0) {
    throw Declined(concat(describe_element(executor, output, unchecked.index),
                          " cannot be checked: its keys are not finite, or too large to add as ",
                          name_of(input.type)));
  }
  if (wrong.count == 0) {
    return {};
  }
  const std::string right = is_float(input.type)
                                ? concat(std::setprecision(17), wrong.expected.real, " to within ",
                                         std::setprecision(3), wrong.allowance)
                                : to_string(wrong.expected.as(input.type));
  return {make_finding(
      Rule::value,
      concat(describe_element(executor, output, wrong.index), ", but the sum is ", right, '.'),
      "check the count, the initial value and the accumulator's type.")};
}

}  // namespace

Findings check_sum(Executor executor, Array input, Array output, Summation summation) {
  return check_sums(executor, Arithmetic::Shape::total, input, {}, output, summation);
}

Findings check_exclusive_sums(Executor executor, Array input, Array output, Summation summation) {
  return check_sums(executor, Arithmetic::Shape::exclusive, input, {}, output, summation);
}

Findings check_segment_sums(Executor executor, Array input, Segments segments, Array output,
                            Summation summation) {
  return segments.count == 0 ? Findings{}
                             : check_sums(executor, Arithmetic::Shape::per_segment, input, segments,
                                          output, summation);
}

Findings check_inclusive_sums(Executor executor, Array input, Segments segments, Array output,
                              Summation summation) {
  return check_sums(executor, Arithmetic::Shape::inclusive, input, segments, output, summation);
}

}  // namespace cubscope
