// Advice for a site is followed, and must leave the result of each of its calls as it was.

#include <numeric>
#include <random>
#include <regex>

#include "tests/support/fake_calls.hpp"

namespace cubscope {
namespace {

/// CUB's order on some bits. Descending, it takes a floating zero for -0.
template <class T>
std::vector<T> sorted_on(std::vector<T> keys, BitRange range, bool descending) {
  const auto rank = [&](T key) {
    const bool is_minus_zero = descending && std::is_floating_point_v<T> && key == 0;
    const std::uint64_t bits = ordered_bits(key) - (is_minus_zero ? 1 : 0);
    return (descending ? ~bits : bits) & range.mask();
  };
  std::ranges::stable_sort(keys, {}, rank);
  return keys;
}

class Advice : public FakeCalls {
 protected:
  template <class T>
  void sort_at(int line, const std::vector<T>& keys, BitRange range, bool descending = false) {
    Call call = call_of(Primitive::radix_sort, std::ssize(keys));
    call.keys_in = buffer("d_keys_in", keys);
    call.keys_out = buffer("d_keys_out", keys);
    call.has_bits = true;
    call.begin_bit = range.begin;
    call.end_bit = range.end;
    call.descending = descending;
    check_at(line, call, [&] { write(call.keys_out, sorted_on(keys, range, descending)); });
  }

  void cut_evenly(Call& call, int segments, int length) {
    Ints offsets(static_cast<std::size_t>(segments) + 1);
    std::ranges::generate(offsets, [&, next = -length]() mutable { return next += length; });
    call.segments = {"num_segments", segments, segments};
    call.begin_offsets = buffer("d_begin_offsets", offsets);
    call.end_offsets = alias("d_end_offsets", call.begin_offsets, 1);
  }

  void reduce_at(int line, int segments, int length) {
    const auto count = static_cast<std::size_t>(segments);
    Call call = call_of(Primitive::segmented_reduce, 0);
    call.items = {};
    call.values_in = buffer("d_in", Ints(count * static_cast<std::size_t>(length)));
    call.values_out = buffer("d_out", Ints(count + 1));
    cut_evenly(call, segments, length);
    check_at(line, call);
  }

  Findings findings_at(int line) {
    Findings findings;
    for (const Ledger::Entry& entry : ledger.conclusions()) {
      if (entry.finding.line == line) {
        findings.push_back(entry.finding);
      }
    }
    return findings;
  }

  std::optional<BitRange> advised_at(int line) {
    for (const Finding& finding : findings_at(line)) {
      EXPECT_NE(finding.severity, Severity::error) << finding.message;
      if (std::smatch match;
          std::regex_search(finding.fix, match, std::regex(R"(= (\d+) and end_bit = (\d+))"))) {
        return BitRange{std::stoi(match[1]), std::stoi(match[2])};
      }
    }
    return std::nullopt;
  }

  template <class T>
  int follow_random_advice() {
    std::mt19937 random(4);
    int followed = 0;
    for (int line = 1; line <= 150; ++line) {
      const bool descending = random() % 2 == 0;
      const BitRange given{0, random() % 3 == 0 ? static_cast<int>(random() % 32) : 32};
      std::vector<std::vector<T>> calls(1 + (random() % 3));
      for (std::vector<T>& keys : calls) {
        const auto values = 2U << (random() % 20);
        const int least = static_cast<int>(random() % 4) - 1;
        const int step = 1 << (random() % 9);
        keys.resize(random() % 4 == 0 ? 10 : 600);
        std::ranges::generate(keys, [&] {
          return static_cast<T>((least + static_cast<int>(random() % values)) * step);
        });
        sort_at(line, keys, given, descending);
      }
      const std::optional<BitRange> advised = advised_at(line);
      followed += advised ? 1 : 0;
      for (const std::vector<T>& keys : calls) {
        EXPECT_EQ(sorted_on(keys, advised.value_or(given), descending),
                  sorted_on(keys, {0, 32}, descending))
            << "line " << line;
      }
    }
    return followed;
  }

  static Ints keys_below(int limit) {
    Ints keys(1000);
    std::ranges::generate(keys,
                          [&, i = 0LL]() mutable { return static_cast<int>(++i * 7919 % limit); });
    return keys;
  }
};

TEST_F(Advice, OnIntegersMayBeFollowed) { EXPECT_GT(follow_random_advice<int>(), 50); }

TEST_F(Advice, OnFloatsMayBeFollowed) { EXPECT_GT(follow_random_advice<float>(), 50); }

TEST_F(Advice, CoversEveryCallOfItsSite) {
  sort_at(1, keys_below(32), {0, 32});
  EXPECT_THAT(findings_at(1), only(Severity::note, Rule::slow_shape, "bits [0, 5)"));
  sort_at(1, keys_below(1 << 20), {0, 32});
  EXPECT_THAT(findings_at(1), only(Severity::note, Rule::slow_shape, "1 of 4 passes"));
  sort_at(1, Ints{0, -1}, {0, 32});
  EXPECT_THAT(findings_at(1), IsEmpty());
}

TEST_F(Advice, IsWithheldIfACallWasNotLookedAtOrHadOtherKeys) {
  sort_at(1, keys_below(32), {0, 32});
  sort_at(1, std::vector<unsigned>{1, 2}, {0, 32});
  sort_at(2, keys_below(32), {0, 32});
  platform.capture.id = 1;
  sort_at(2, keys_below(32), {0, 32});
  EXPECT_THAT(ledger.conclusions(), IsEmpty());
}

TEST_F(Advice, ADescendingSortOfZerosNeedsAllBits) {
  std::vector<float> keys(1000);
  std::ranges::generate(keys, [i = 0]() mutable { return static_cast<float>(i++ % 4); });
  sort_at(1, keys, {0, 32}, true);
  EXPECT_THAT(findings_at(1), IsEmpty());
  sort_at(2, keys, {22, 31}, true);
  EXPECT_THAT(findings_at(2), only(Severity::warning, Rule::bit_range, "takes a zero for -0"));
}

TEST_F(Advice, OffersOurSortWhereItSkipsThePassesToo) {
  sort_at(1, keys_below(32), {0, 32});
  sort_at(2, keys_below(32), {0, 24});
  EXPECT_THAT(findings_at(1).at(0).fix, HasSubstr("cubscope::DeviceSort"));
  EXPECT_THAT(findings_at(2).at(0).fix, ::testing::Not(HasSubstr("cubscope::")));
}

TEST_F(Advice, OffersOurSegmentedSortWhereTilesAreMostlyEmpty) {
  for (const int length : {64, 128, 4096}) {
    const Ints keys(1 << 20);
    Call call = call_of(Primitive::segmented_sort, std::ssize(keys));
    call.keys_in = buffer("d_keys_in", keys);
    call.keys_out = buffer("d_keys_out", keys);
    cut_evenly(call, (1 << 20) / length, length);
    check_at(length, call);
  }
  EXPECT_THAT(findings_at(64), IsEmpty());
  EXPECT_THAT(findings_at(128).at(0).fix, HasSubstr("cubscope::DeviceSegmentedSort"));
  EXPECT_THAT(findings_at(4096), IsEmpty());
}

TEST_F(Advice, OnSegmentsStandsOnlyIfEveryCallDrawsIt) {
  reduce_at(1, 100'000, 1);
  EXPECT_THAT(findings_at(1), only(Severity::note, Rule::slow_shape, "100000 segments"));
  reduce_at(1, 1, 1 << 20);
  EXPECT_THAT(findings_at(1), IsEmpty());
}

}  // namespace
}  // namespace cubscope
