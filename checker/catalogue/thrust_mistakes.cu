#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

#include <numeric>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::thrust_mistakes {
namespace {

std::vector<int> counting(int size) {
  std::vector<int> items(size);
  std::iota(items.begin(), items.end(), 0);
  return items;
}

void number(Fixture& fixture, bool has_policy) {
  int* items = fixture.allocate<int>("items", 500);
  if (has_policy) {
    thrust::sequence(thrust::device, items, items + 500);
  } else {
    thrust::sequence(items, items + 500);
  }
  fixture.expect(items, counting(500));
}

const Entry no_policy({
    .name = "thrust-no-policy",
    .rule = Rule::pointer,
    .symptom = "A call of Thrust crashes on the host.",
    .cause = "Without a policy, Thrust takes a raw pointer for the host's, wherever it points.",
    .fix = "Pass thrust::device as the first argument.",
    .wrong = [](Fixture& fixture) { number(fixture, false); },
    .fixed = [](Fixture& fixture) { number(fixture, true); },
});

template <class Initial>
void add_quarters(Fixture& fixture, Initial initial) {
  auto* items = fixture.upload("items", std::vector<float>(1001, 0.25F));
  const auto sum = static_cast<float>(thrust::reduce(thrust::device, items, items + 1001, initial));
  fixture.expect(fixture.upload<float>("sum", {sum}), {250.25F});
}

const Entry integer_zero({
    .name = "thrust-integer-zero",
    .rule = Rule::overflow,
    .symptom = "A sum of small floats is 0.",
    .cause = "Thrust accumulates in the type of the initial value, and the literal 0 is an int.",
    .fix = "Pass 0.0f.",
    .wrong = [](Fixture& fixture) { add_quarters(fixture, 0); },
    .fixed = [](Fixture& fixture) { add_quarters(fixture, 0.0F); },
});

void reverse(Fixture& fixture, bool in_place) {
  constexpr int n = 1 << 22;
  const auto backwards = [](std::size_t i) { return n - 1 - i; };
  auto* map = fixture.upload<int>("map", n, backwards);
  auto* items = fixture.upload<int>("items", n, backwards);
  int* result = in_place ? items : fixture.allocate<int>("result", n);
  thrust::gather(thrust::device, map, map + n, items, result);
  fixture.expect(result, counting(n));
}

const Entry gather_in_place({
    .name = "gather-in-place",
    .rule = Rule::overlap,
    .symptom = "A permutation is right on small inputs, and repeats items on large ones.",
    .cause = "The result is the input, so later blocks read what earlier ones have overwritten.",
    .fix = "Gather into a separate array.",
    .wrong = [](Fixture& fixture) { reverse(fixture, true); },
    .fixed = [](Fixture& fixture) { reverse(fixture, false); },
});

void merge(Fixture& fixture, bool second_rises) {
  auto* even = fixture.upload<int>("even", 50, [](std::size_t i) { return 2 * i; });
  auto* odd = fixture.upload<int>(
      "odd", 50, [=](std::size_t i) { return second_rises ? (2 * i) + 1 : 99 - (2 * i); });
  auto* merged = fixture.allocate<int>("merged", 100);
  thrust::merge(thrust::device, even, even + 50, odd, odd + 50, merged);
  fixture.expect(merged, counting(100));
}

const Entry unsorted_merge({
    .name = "unsorted-merge",
    .rule = Rule::precondition,
    .symptom = "A merge is out of order, and may lose items.",
    .cause = "An input is not sorted by the merge's comparator. Set operations and searches go the "
             "same way.",
    .fix = "Sort both inputs first.",
    .wrong = [](Fixture& fixture) { merge(fixture, false); },
    .fixed = [](Fixture& fixture) { merge(fixture, true); },
});

}  // namespace
}  // namespace cubscope::misuse::thrust_mistakes
