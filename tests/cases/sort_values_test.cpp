#include "cases/sort_values.hpp"

#include "tests/support/on_both.hpp"

namespace cubscope {
namespace {

class SortValues : public OnBoth {
 protected:
  using Bytes = std::vector<std::uint8_t>;

  /// The keys are 1, 0, 1, 0 and so on. `spoil` changes the rightly sorted values.
  Findings check(std::size_t bytes, const std::function<void(Bytes&)>& spoil) {
    constexpr std::size_t n = 200;
    Workspace workspace(executor(), 1);
    const Array values = values_input(workspace, {{{"values", concat(bytes)}, {"n", concat(n)}}});
    const Bytes before = download<std::uint8_t>(values);
    Words keys(n);
    Bytes after;
    for (const std::size_t first : {1U, 0U}) {
      for (std::size_t i = first; i < n; i += 2) {
        keys[i] = first == 0 ? 1 : 0;
        std::copy_n(&before[i * bytes], bytes, std::back_inserter(after));
      }
    }
    spoil(after);
    const Array keys_in = upload("keys_in", keys);
    std::ranges::sort(keys);
    Verdict verdict;
    check_sorted(executor(), verdict,
                 {keys_in, values, upload("keys_out", keys), upload("values_out", after)},
                 {.bits = {0, 32}}, true);
    return verdict.findings;
  }
};

TEST_P(SortValues, OfAnySizeTheyMustArriveWholeWithTheirKeysAndInOrder) {
  for (const std::size_t bytes : {1U, 2U, 3U, 4U, 8U, 13U, 64U}) {
    SCOPED_TRACE(bytes);
    const auto swap = [bytes](std::size_t with) {
      return [=](Bytes& all) { std::swap_ranges(all.data(), &all[bytes], &all[with * bytes]); };
    };
    EXPECT_THAT(check(bytes, [](Bytes& /*all*/) {}), IsEmpty());
    EXPECT_THAT(check(bytes, [](Bytes& all) { all.back() ^= 1; }), testing::Not(IsEmpty()));
    EXPECT_THAT(check(bytes, swap(150)), testing::Not(IsEmpty()));
    EXPECT_THAT(check(bytes, swap(1)), ElementsAre(breaks(Rule::stability, "")));
  }
}

CUBSCOPE_ON_BOTH(SortValues);

}  // namespace
}  // namespace cubscope
