#include "validators/sums.hpp"

#include <cmath>
#include <cstdint>
#include <iomanip>
#include <vector>

#include "validators/loops.cuh"

namespace cubscope {
namespace {

constexpr const char* sum_fix = "check the count, the initial value and the accumulator's type.";
constexpr std::size_t chunk_length = 1024;

CUBSCOPE_HOST_DEVICE double float_at(Array array, std::size_t i) {
  return array.type == KeyType::f32 ? array.as<float>()[i] : array.as<double>()[i];
}

/// A sum in twice the precision of a double, with the sizes that set its allowance.
struct Reference {
  double high = 0;
  double low = 0;
  double squares = 0;
  double peak = 0;  ///< The largest magnitude that the sum has had.
  std::size_t count = 0;

  CUBSCOPE_HOST_DEVICE static Reference of(double item) { return {item, 0, item * item, 0, 1}; }

  /// Appends a later run of items, by Knuth's error-free addition.
  CUBSCOPE_HOST_DEVICE void add(const Reference& run) {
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

/// Appends the items of `input` from `begin` up to `end` or its size.
CUBSCOPE_HOST_DEVICE Reference extend(Reference sum, Array input, std::size_t begin,
                                      std::size_t end) {
  for (std::size_t i = begin; i < end && i < input.size; ++i) {
    sum.add(Reference::of(float_at(input, i)));
  }
  return sum;
}

/// Element c is the sum of everything before chunk c; the last is the total.
std::vector<Reference> sums_before_chunks(Executor executor, Array input) {
  const std::size_t chunks = (input.size + chunk_length - 1) / chunk_length;
  const Memory memory(executor, chunks * sizeof(Reference));
  auto* chunk_sums = memory.as<Reference>();
  for_each_index(executor, chunks, [=] CUBSCOPE_HOST_DEVICE(std::size_t chunk) {
    chunk_sums[chunk] = extend({}, input, chunk * chunk_length, (chunk + 1) * chunk_length);
  });
  std::vector<Reference> before(chunks + 1);
  executor.copy(before.data() + 1, chunk_sums, chunks * sizeof(Reference));
  executor.synchronize();
  for (std::size_t chunk = 1; chunk <= chunks; ++chunk) {
    Reference sum = before[chunk - 1];
    sum.add(before[chunk]);
    before[chunk] = sum;
  }
  return before;
}

Findings wrong_sum(Executor executor, Array output, std::size_t index, const std::string& right) {
  return {make_finding(
      Rule::value,
      concat(describe_element(executor, output, index), ", but the sum is ", right, '.'), sum_fix)};
}

Findings check_float_prefixes(Executor executor, Array input, Array output, Summation summation) {
  const std::vector<Reference> before = sums_before_chunks(executor, input);
  const Memory memory(executor, before.size() * sizeof(Reference));
  auto* starts = memory.as<Reference>();
  executor.copy(starts, before.data(), before.size() * sizeof(Reference));

  const auto walk = [=] CUBSCOPE_HOST_DEVICE(std::size_t chunk) {
    Hits wrong;
    Reference sum = starts[chunk];
    for (std::size_t i = chunk * chunk_length; i < (chunk + 1) * chunk_length && i < input.size;
         ++i) {
      wrong.add(Hits::at(i, !sum.admits(float_at(output, i), input.type, summation)));
      sum.add(Reference::of(float_at(input, i)));
    }
    return wrong;
  };
  const Hits wrong = fold<Hits>(executor, before.size() - 1, walk);
  if (!wrong.any()) {
    return {};
  }
  Array preceding = input;
  preceding.size = wrong.first;
  const Reference right = sums_before_chunks(executor, preceding).back();
  return wrong_sum(executor, output, wrong.first, right.describe(input.type, summation));
}

std::uint64_t integer_sum(Executor executor, Array input, std::size_t count) {
  const auto item = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { return WrappingSum{input.raw(i)}; };
  return fold<WrappingSum>(executor, count, item).value & low_bits(bit_width(input.type));
}

// By induction, the first output that does not follow from its neighbour is the first wrong one.
Findings check_integer_prefixes(Executor executor, Array input, Array output) {
  const std::uint64_t mask = low_bits(bit_width(input.type));
  const Hits wrong = find_all(executor, input.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return output.raw(i) != (i == 0 ? 0 : (output.raw(i - 1) + input.raw(i - 1)) & mask);
  });
  if (!wrong.any()) {
    return {};
  }
  return wrong_sum(executor, output, wrong.first,
                   key_to_string(input.type, integer_sum(executor, input, wrong.first)));
}

}  // namespace

Findings check_sum(Executor executor, Array input, Array output, Summation summation) {
  const std::uint64_t result = fetch_raw(executor, output, 0);
  if (is_float(input.type)) {
    const Reference right = sums_before_chunks(executor, input).back();
    return right.admits(float_value(output.type, result), input.type, summation)
               ? Findings{}
               : wrong_sum(executor, output, 0, right.describe(input.type, summation));
  }
  const std::uint64_t right = integer_sum(executor, input, input.size);
  return result == right ? Findings{}
                         : wrong_sum(executor, output, 0, key_to_string(input.type, right));
}

Findings check_exclusive_sums(Executor executor, Array input, Array output, Summation summation) {
  return is_float(input.type) ? check_float_prefixes(executor, input, output, summation)
                              : check_integer_prefixes(executor, input, output);
}

}  // namespace cubscope
