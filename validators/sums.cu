#include "validators/sums.hpp"

#include <cstdint>
#include <vector>

#include "validators/exact_sum.cuh"
#include "validators/loops.cuh"

namespace cubscope {
namespace {

constexpr std::size_t chunk_length = 1024;

/// Appends the items of `input` from `begin` up to `end` or its size.
CUBSCOPE_HOST_DEVICE ExactSum extend(ExactSum sum, Array input, std::size_t begin,
                                     std::size_t end) {
  for (std::size_t i = begin; i < end && i < input.size; ++i) {
    sum.add(ExactSum::of(float_at(input, i)));
  }
  return sum;
}

/// Element c is the sum of everything before chunk c; the last is the total.
std::vector<ExactSum> sums_before_chunks(Executor executor, Array input) {
  const std::size_t chunks = (input.size + chunk_length - 1) / chunk_length;
  const Memory memory(executor, chunks * sizeof(ExactSum));
  auto* chunk_sums = memory.as<ExactSum>();
  for_each_index(executor, chunks, [=] CUBSCOPE_HOST_DEVICE(std::size_t chunk) {
    chunk_sums[chunk] = extend({}, input, chunk * chunk_length, (chunk + 1) * chunk_length);
  });
  std::vector<ExactSum> before(chunks + 1);
  executor.copy(before.data() + 1, chunk_sums, chunks * sizeof(ExactSum));
  executor.synchronize();
  for (std::size_t chunk = 1; chunk <= chunks; ++chunk) {
    ExactSum sum = before[chunk - 1];
    sum.add(before[chunk]);
    before[chunk] = sum;
  }
  return before;
}

Findings check_float_prefixes(Executor executor, Array input, Array output, Summation summation) {
  const std::vector<ExactSum> before = sums_before_chunks(executor, input);
  const Memory memory(executor, before.size() * sizeof(ExactSum));
  auto* starts = memory.as<ExactSum>();
  executor.copy(starts, before.data(), before.size() * sizeof(ExactSum));

  const auto walk = [=] CUBSCOPE_HOST_DEVICE(std::size_t chunk) {
    Hits wrong;
    ExactSum sum = starts[chunk];
    for (std::size_t i = chunk * chunk_length; i < (chunk + 1) * chunk_length && i < input.size;
         ++i) {
      wrong.add(Hits::at(i, !sum.admits(float_at(output, i), input.type, summation)));
      sum.add(ExactSum::of(float_at(input, i)));
    }
    return wrong;
  };
  const Hits wrong = fold<Hits>(executor, before.size() - 1, walk);
  if (!wrong.any()) {
    return {};
  }
  Array preceding = input;
  preceding.size = wrong.first;
  const ExactSum right = sums_before_chunks(executor, preceding).back();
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
    const ExactSum right = sums_before_chunks(executor, input).back();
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
