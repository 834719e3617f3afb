#pragma once

#include <cmath>
#include <iomanip>
#include <string>

#include "validators/sums.hpp"

namespace cubscope {

CUBSCOPE_HOST_DEVICE inline double float_at(Array array, std::size_t i) {
  return array.type == KeyType::f32 ? array.as<float>()[i] : array.as<double>()[i];
}

/// A sum in twice the precision of a double, with the sizes that set its allowance.
struct ExactSum {
  double high = 0;
  double low = 0;
  double squares = 0;
  double peak = 0;  ///< The largest magnitude that the sum has had.
  std::size_t count = 0;

  CUBSCOPE_HOST_DEVICE static ExactSum of(double item) { return {item, 0, item * item, 0, 1}; }

  /// Appends a later run of items, by Knuth's error-free addition.
  CUBSCOPE_HOST_DEVICE void add(const ExactSum& run) {
    const double sum = high + run.high;
    const double part = sum - high;
    low += (high - (sum - part)) + (run.high - part) + run.low;
    high = sum;
    squares += run.squares;
    peak = fmax(fmax(peak, run.peak), fabs(sum));
    count += run.count;
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE double allowance(KeyType type, Summation summation) const {
    const std::size_t links = 256 + (count / summation.items_per_link);
    return static_cast<double>(links) * ldexp(peak + sqrt(squares), -digits(type));
  }

  /// False for NaN.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool admits(double sum, KeyType type,
                                                 Summation summation) const {
    return fabs((sum - high) - low) <= allowance(type, summation);
  }

  [[nodiscard]] std::string describe(KeyType type, Summation summation) const {
    return concat(std::setprecision(17), high + low, " to within ", std::setprecision(3),
                  allowance(type, summation));
  }
};

inline Findings wrong_sum(Executor executor, Array output, std::size_t index,
                          const std::string& right) {
  return {make_finding(
      Rule::value,
      concat(describe_element(executor, output, index), ", but the sum is ", right, '.'),
      "check the count, the initial value and the accumulator's type.")};
}

}  // namespace cubscope
