#include <thrust/iterator/counting_iterator.h>
#include <algorithm>
#include <cub/device/device_select.cuh>

#include "cases/misuse/entry.hpp"
#include "validators/contents.hpp"
#include "validators/topk.hpp"

namespace cubscope::misuse::topk_by_select {
namespace {

// The indices of the k largest keys, as "those above the k-th largest".
constexpr int n = 1000;
constexpr int k = 10;

struct Row {
  /// Each value occurs `copies` times.
  Row(Lab& in, int copies) : lab(in), host_keys(n) {
    std::ranges::generate(host_keys, [&, i = 0]() mutable { return (i++ * 37 % n) / copies; });
    keys = lab.upload("keys", host_keys);
    kth = (n - k) / copies;
  }

  /// Selects from `items` where `test(key, kth)` holds, and returns how many.
  template <class Items, class Test>
  int select(Items items, Test test, int* out) const {
    const auto* flags = lab.upload<std::uint8_t>(
        "flags", n, [&](std::size_t i) { return test(host_keys[i], kth); });
    auto* count = lab.allocate<int>("count", 1);
    lab.run([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceSelect::Flagged(scratch, bytes, items, flags, out, count, n);
    });
    return Lab::executor().read(count);
  }

  void check() const {
    const PoisonedOutput output{lab.array(indices), Lab::poison};
    lab.observe(check_written(Lab::executor(), output, output));
    if (lab.symptoms().empty()) {
      const std::vector<int> taken = Lab::executor().read(indices, k);
      const int* values =
          lab.upload<int>("values", k, [&](std::size_t i) { return host_keys.at(taken[i]); });
      lab.observe(check_topk(Lab::executor(), lab.array(keys), lab.array(values),
                             lab.array(indices), {1, n, k}));
    }
  }

  Lab& lab;
  std::vector<int> host_keys;
  int* keys = nullptr;
  int kth = 0;
  int* indices = lab.allocate<int>("indices", k);
};

template <class Test>
void select_once(Lab& lab, int copies, Test test, bool from_keys = false) {
  const Row row(lab, copies);
  from_keys ? row.select(row.keys, test, row.indices)
            : row.select(thrust::counting_iterator<int>(0), test, row.indices);
  row.check();
}

void fill_up_with_ties(Lab& lab, int copies) {
  const Row row(lab, copies);
  const thrust::counting_iterator<int> positions(0);
  const int above = row.select(positions, std::greater{}, row.indices);
  auto* ties = lab.allocate<int>("ties", n);
  row.select(positions, std::equal_to{}, ties);
  Lab::executor().copy(row.indices + above, ties, (k - above) * sizeof(int));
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
    .wrong = [](Lab& lab) { select_once(lab, 1, std::greater{}); },
    .fixed = [](Lab& lab) { fill_up_with_ties(lab, 1); },
});

const Entry ties({
    .name = "topk-ties",
    .rule = Rule::missing,
    .symptom = "A top-k overruns its output on some rows, and misses some of their largest keys.",
    .cause = "It selects what is >= the k-th largest key, which is more than k items where that "
             "key has ties.",
    .fix = fix,
    .wrong = [](Lab& lab) { select_once(lab, 8, std::greater_equal{}); },
    .fixed = [](Lab& lab) { fill_up_with_ties(lab, 8); },
});

const Entry values({
    .name = "topk-values-for-indices",
    .rule = Rule::missing,
    .symptom = "The indices of a top-k point at the wrong keys.",
    .cause = "DeviceSelect copies the items that it is given, and it was given the keys.",
    .fix = "Select from a counting iterator, whose items are the positions.",
    .wrong = [](Lab& lab) { select_once(lab, 1, std::greater_equal{}, true); },
    .fixed = [](Lab& lab) { select_once(lab, 1, std::greater_equal{}); },
});

}  // namespace
}  // namespace cubscope::misuse::topk_by_select
