#include <thrust/iterator/counting_iterator.h>
#include <algorithm>
#include <cub/device/device_select.cuh>

#include "checker/catalogue/entry.hpp"
#include "validators/contents.hpp"
#include "validators/topk.hpp"

namespace cubscope::misuse::topk_by_select {
namespace {

// The indices of the k largest keys, as "those above the k-th largest".
constexpr int n = 1000;
constexpr int k = 10;

struct Row {
  /// Each value occurs `copies` times.
  Row(Fixture& in, int copies) : fixture(in), host_keys(n) {
    std::ranges::generate(host_keys, [&, i = 0]() mutable { return (i++ * 37 % n) / copies; });
    keys = fixture.upload("keys", host_keys);
    kth = (n - k) / copies;
  }

  /// Selects from `items` where `test(key, kth)` holds, and returns how many.
  template <class Items, class Test>
  int select(Items items, Test test, int* out) const {
    const auto* flags = fixture.upload<std::uint8_t>(
        "flags", n, [&](std::size_t i) { return test(host_keys[i], kth); });
    auto* count = fixture.allocate<int>("count", 1);
    fixture.run([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceSelect::Flagged(scratch, bytes, items, flags, out, count, n);
    });
    return Fixture::executor().read(count);
  }

  void check() const {
    const PoisonedOutput output{fixture.array(indices), Fixture::poison};
    fixture.observe(check_written(Fixture::executor(), output, output));
    if (fixture.symptoms().empty()) {
      const std::vector<int> taken = Fixture::executor().read(indices, k);
      const int* values =
          fixture.upload<int>("values", k, [&](std::size_t i) { return host_keys.at(taken[i]); });
      fixture.observe(check_topk(Fixture::executor(), fixture.array(keys), fixture.array(values),
                                 fixture.array(indices), {1, n, k}));
    }
  }

  Fixture& fixture;
  std::vector<int> host_keys;
  int* keys = nullptr;
  int kth = 0;
  int* indices = fixture.allocate<int>("indices", k);
};

template <class Test>
void select_once(Fixture& fixture, int copies, Test test, bool from_keys = false) {
  const Row row(fixture, copies);
  from_keys ? row.select(row.keys, test, row.indices)
            : row.select(thrust::counting_iterator<int>(0), test, row.indices);
  row.check();
}

void fill_up_with_ties(Fixture& fixture, int copies) {
  const Row row(fixture, copies);
  const thrust::counting_iterator<int> positions(0);
  const int above = row.select(positions, std::greater{}, row.indices);
  auto* ties = fixture.allocate<int>("ties", n);
  row.select(positions, std::equal_to{}, ties);
  Fixture::executor().copy(row.indices + above, ties, (k - above) * sizeof(int));
  row.check();
}

constexpr const char* fix =
    "Select the positions of the keys above the k-th, then fill up to k with those of keys equal "
    "to it.";

const Entry above({
    .name = "topk-above-kth",
    .rule = Rule::missing,
    .symptom = "A top-k has k - 1 items.",
    .cause = "It selects what is > the k-th largest key, which leaves out that key itself.",
    .fix = fix,
    .wrong = [](Fixture& fixture) { select_once(fixture, 1, std::greater{}); },
    .fixed = [](Fixture& fixture) { fill_up_with_ties(fixture, 1); },
});

const Entry ties({
    .name = "topk-ties",
    .rule = Rule::missing,
    .symptom = "A top-k overruns its output on some rows, and misses some of their largest keys.",
    .cause = "It selects what is >= the k-th largest key, which is more than k items where that "
             "key has ties.",
    .fix = fix,
    .wrong = [](Fixture& fixture) { select_once(fixture, 8, std::greater_equal{}); },
    .fixed = [](Fixture& fixture) { fill_up_with_ties(fixture, 8); },
});

const Entry values({
    .name = "topk-values-for-indices",
    .rule = Rule::missing,
    .symptom = "The indices of a top-k point at the wrong keys.",
    .cause = "DeviceSelect copies the items that it is given, and it was given the keys.",
    .fix = "Select from a counting iterator, whose items are the positions.",
    .wrong = [](Fixture& fixture) { select_once(fixture, 1, std::greater_equal{}, true); },
    .fixed = [](Fixture& fixture) { select_once(fixture, 1, std::greater_equal{}); },
});

}  // namespace
}  // namespace cubscope::misuse::topk_by_select
