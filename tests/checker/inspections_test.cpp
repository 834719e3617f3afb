#include "tests/checker/inspections.hpp"

#include <cmath>
#include <ranges>

#include "core/hash.hpp"

// Each primitive's right result passes, and a wrong one from a legal call is CUB's fault.

namespace cubscope {
namespace {

TEST_F(Inspections, Sorts) {
  for (const Primitive primitive : {Primitive::radix_sort, Primitive::merge_sort}) {
    Call call = with_positions(over_keys(primitive, {30, -10, 20, -10, 0}));
    call.compare = functor<[](int a, int b) { return a < b; }>();
    const Ints sorted{-10, -10, 0, 20, 30};
    expect_only_this_passes(call, {{call.keys_out, sorted}, {call.values_out, {1, 3, 4, 2, 0}}});
    EXPECT_THAT(result_in(call, {{call.keys_out, sorted}, {call.values_out, {3, 1, 4, 2, 0}}}),
                only(error, Rule::cub_bug, "(stability)"));
    EXPECT_THAT(result_in(call, {{call.keys_out, {30, -10, 20, -10, 0}},
                                 {call.values_out, {0, 1, 2, 3, 4}}}),
                only(error, Rule::cub_bug, "(order)"));
  }
}

TEST_F(Inspections, AnyTwoTiesThatChangePlacesAreFound) {
  // Keys tie by their low two bits, and neither the rest of them nor the values are in any order.
  std::vector<std::pair<int, int>> pairs(37);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {mix(i) % 12, mix(i + 99) % 3};
  }
  const auto column = [&](auto member) {
    const auto items = pairs | std::views::transform(member);
    return Ints(items.begin(), items.end());
  };
  constexpr auto key = &std::pair<int, int>::first;
  constexpr auto value = &std::pair<int, int>::second;
  Call call = over_keys(Primitive::radix_sort, column(key));
  call.values_in = buffer("d_values_in", column(value));
  call.values_out = buffer("d_values_out", column(value));
  call.end_bit = 2;
  call.compare = functor<[](int a, int b) { return a % 4 < b % 4; }>();
  std::ranges::stable_sort(pairs, {}, [](auto pair) { return pair.first % 4; });
  const auto is_blamed = [&] {
    return first_error(result_in(
               call, {{call.keys_out, column(key)}, {call.values_out, column(value)}})) != nullptr;
  };
  for (const Primitive primitive : {Primitive::radix_sort, Primitive::merge_sort}) {
    call.primitive = primitive;
    call.has_bits = primitive == Primitive::radix_sort;
    EXPECT_FALSE(is_blamed());
    for (std::size_t i = 1; i < pairs.size(); ++i) {
      std::swap(pairs[i - 1], pairs[i]);
      EXPECT_EQ(is_blamed(), pairs[i - 1] != pairs[i]) << i;
      std::swap(pairs[i - 1], pairs[i]);
    }
  }
  EXPECT_THAT(ledger.counts(Ledger::Tally::not_validated), IsEmpty());
}

TEST_F(Inspections, AWrongResultOfAnIllegalCallIsTheCallers) {
  Call call = over_keys(Primitive::radix_sort, {3, 1, 2});
  call.keys_out = alias("d_keys_out", call.keys_in);
  EXPECT_THAT(result_in(call, {{call.keys_out, {1, 1, 3}}}),
              ElementsAre(breaks(Rule::overlap, ""), breaks(Rule::duplicate, "1 of 3"),
                          breaks(Rule::missing, "1 of 3")));
}

TEST_F(Inspections, AnInputThatChangesMeanwhileIsARace) {
  const Call call = over_values(Primitive::reduce, {1, 2});
  EXPECT_THAT(result_in(call, {{call.values_in, {5, 5}}, {call.values_out, {10}}}),
              only(warning, Rule::stream, "d_in changed"));
}

TEST_F(Inspections, KeysOutsideTheBitRange) {
  Call call = over_keys(Primitive::radix_sort, {8, 0, 1});
  call.has_bits = true;
  call.end_bit = 3;
  EXPECT_THAT(result_in(call, {{call.keys_out, {8, 0, 1}}}), only(warning, Rule::bit_range, "3"));
  EXPECT_THAT(ledger.conclusions().at(0).finding.fix, HasSubstr("end_bit = 4"));

  call.keys_in = buffer("d_keys_in", Ints{0, 1, 10});
  EXPECT_THAT(result_in(call, {{call.keys_out, {0, 1, 10}}}),
              only(note, Rule::bit_range, "in order on all bits"));
}

TEST_F(Inspections, SegmentsAreSortedApartAndGapsAreLeft) {
  const Call call =
      in_segments(over_keys(Primitive::segmented_sort, {20, 10, 99, 5, 0}), {3, 2, 0}, {5, 2, 2});
  EXPECT_THAT(result_in(call, {{call.keys_out, {10, 20, 99, 0, 5}}}), IsEmpty());
  EXPECT_THAT(result_in(call, {{call.keys_out, {10, 20, -1, 0, 5}}}),
              only(note, Rule::surprise, "items [2, 3) lie in no segment"));
  EXPECT_THAT(result_in(call, {{call.keys_out, {0, 5, 99, 10, 20}}}),
              only(error, Rule::cub_bug, "wrong result"));
}

TEST_F(Inspections, BadOffsetsAreFoundBeforeTheCall) {
  for (const auto& [begins, ends, text] :
       {std::tuple(Ints{0, 2}, Ints{2, 5}, "segment 1 is [2, 5), but num_items is 4"),
        std::tuple(Ints{-1}, Ints{1}, "below 0"), std::tuple(Ints{2, 0}, Ints{4, 3}, "overlap")}) {
    Findings before;
    check(in_segments(over_keys(Primitive::segmented_radix_sort, Ints(4)), begins, ends),
          [&] { before = announced; });
    EXPECT_THAT(before, only(error, Rule::segment_offsets, text));
  }
}

TEST_F(Inspections, ASegmentThatEndsBeforeItBeginsIsEmptyOnlyInASort) {
  const Call sort = in_segments(over_keys(Primitive::segmented_sort, {5, 4}), {0, 2}, {2, 0});
  EXPECT_THAT(result_in(sort, {{sort.keys_out, {4, 5}}}),
              only(warning, Rule::segment_offsets, "takes it for empty"));
  EXPECT_EQ(ledger.counts(Ledger::Tally::validated).size(), 1);
  EXPECT_THAT(check(in_segments(over_values(Primitive::segmented_reduce, {5, 4}), {0, 2}, {2, 0})),
              only(error, Rule::segment_offsets, "ends before"));
}

TEST_F(Inspections, AnOperatorOnHiddenFloatsMayRoundAndNoMore) {
  // Each int holds two bfloat16, of which these use the upper.
  static constexpr auto of = [](float value) { return std::bit_cast<int>(value) & ~0xFFFF; };
  static constexpr auto value = [](int bits) { return std::bit_cast<float>(bits); };
  Ints items;
  for (int i = 1; i < 300; ++i) {
    items.push_back(of(std::sin(static_cast<float>(i))));
  }
  Call call = over_values(Primitive::scan, items, Operation::custom);
  call.accumulator.kind = call.values_in.type.kind = call.values_out.type.kind =
      checked::Kind::plain;
  call.combine = functor<[](int a, int b) { return of(value(a) + value(b)); }>();
  float sum = 0;
  std::ranges::transform(items, items.begin(), [&](int item) { return of(sum += value(item)); });
  EXPECT_THAT(result_in(call, {{call.values_out, items}}), IsEmpty());
  EXPECT_THAT(ledger.counts(Ledger::Tally::not_validated).at(0).detail, HasSubstr("may round"));

  call.combine = functor<[](int a, int b) { return of(value(a) - value(b)); }>();
  EXPECT_THAT(check(call), only(warning, Rule::operator_law, "not associative"));
  write(call.values_in, Ints(items.size(), 3));
  call.combine = functor<[](int a, int b) { return a - b; }>();
  EXPECT_THAT(check(call), only(warning, Rule::operator_law, "not associative"));
}

TEST_F(Inspections, Scans) {
  Call call = over_values(Primitive::scan, {3, -1, 4, 1});
  expect_only_this_passes(call, {{call.values_out, {3, 2, 6, 7}}});
  call.exclusive = true;
  expect_only_this_passes(call, {{call.values_out, {0, 3, 2, 6}}});
  call.keys_in = buffer("d_keys_in", Ints{7, 7, 8, 8});
  expect_only_this_passes(call, {{call.values_out, {0, 3, 0, 4}}});
}

TEST_F(Inspections, Reductions) {
  const Ints items{3, 9, -4, 9, 1};
  const Call sum = over_values(Primitive::reduce, items);
  expect_only_this_passes(sum, {{sum.values_out, {18}}});

  Call arg_max = over_values(Primitive::reduce, items, Operation::max);
  arg_max.finds_index = true;
  arg_max.keys_out = buffer("d_index_out", Ints(1));
  expect_only_this_passes(arg_max, {{arg_max.values_out, {9}}, {arg_max.keys_out, {1}}});

  const Call segmented =
      in_segments(over_values(Primitive::segmented_reduce, items), {0, 2, 1}, {2, 2, 5});
  expect_only_this_passes(segmented, {{segmented.values_out, {12, 0, 15}}});

  Call by_key = counted(over_values(Primitive::reduce_by_key, items));
  by_key.keys_in = buffer("d_keys_in", Ints{1, 1, 5, 5, 5});
  by_key.keys_out = buffer("d_unique_out", Ints(2));
  expect_only_this_passes(
      by_key, {{by_key.keys_out, {1, 5}}, {by_key.values_out, {12, 6}}, {by_key.count_out, {2}}});
}

TEST_F(Inspections, FloatSumsMayRoundAndNoMore) {
  Call call = call_of(Primitive::reduce, 3);
  call.values_in = buffer<float>("d_in", {0.1F, 0.2F, 0.3F});
  call.values_out = buffer<float>("d_out", {0});
  call.operation = Operation::sum;
  call.accumulator = type_of<float>();
  const auto giving = [&](float sum) {
    return check(call, [&] { write<float>(call.values_out, {sum}); });
  };
  EXPECT_THAT(giving(std::nextafter(0.6F, 1.0F)), IsEmpty());
  EXPECT_THAT(giving(0.601F), only(error, Rule::cub_bug, "d_out[0]"));
}

TEST_F(Inspections, OverflowIsReportedOnlyWhereItHappens) {
  Call call = over_values(Primitive::reduce, {1 << 30, 1 << 30, 1 << 30});
  call.values_out = buffer<std::int64_t>("d_out", {0});
  const auto giving = [&](std::int64_t sum) {
    return check(call, [&] { write<std::int64_t>(call.values_out, {sum}); });
  };
  EXPECT_THAT(giving(-(1 << 30)), only(warning, Rule::overflow, "accumulates in 32 bits"));
  call.items = {"num_items", 1, 1};
  EXPECT_THAT(giving(1 << 30), IsEmpty());
}

TEST_F(Inspections, ASumThatWrapsExcusesNoWrongItem) {
  Call call = over_values(Primitive::scan, {0, 0, 0});
  call.values_in = buffer<std::uint32_t>("d_in", {5, UINT32_MAX, 1});
  call.values_out = buffer<std::uint32_t>("d_out", {0, 0, 0});
  call.accumulator = type_of<std::uint32_t>();
  const auto giving = [&](const std::vector<std::uint32_t>& sums) {
    return check(call, [&] { write(call.values_out, sums); });
  };
  EXPECT_THAT(giving({5, 4, 5}), only(note, Rule::overflow, "d_out[1] = 4"));
  EXPECT_THAT(giving({5, 4, 77}), ElementsAre(breaks(Rule::overflow, "d_out[1] = 4"),
                                              breaks(Rule::cub_bug, "d_out[2] = 77")));
}

TEST_F(Inspections, ASumInShortFloatsIsNoEvidence) {
  Call call = over_values(Primitive::reduce, {0, 0});
  call.values_in = buffer<std::uint16_t>("d_in", {0x3F80, 0x3F80});
  call.values_out = buffer<std::uint16_t>("d_out", {0});
  call.values_in.type.kind = call.values_out.type.kind = checked::Kind::bfloat;
  call.accumulator = call.values_in.type;
  EXPECT_THAT(check(call), IsEmpty());
  EXPECT_THAT(ledger.counts(Ledger::Tally::validated), IsEmpty());
  EXPECT_THAT(ledger.counts(Ledger::Tally::not_validated).at(0).detail, HasSubstr("16-bit"));
}

TEST_F(Inspections, AScanByAnOperatorMustStartRight) {
  Call call = over_values(Primitive::scan, {5, 3, 9}, Operation::custom);
  call.combine = functor<[](int a, int b) { return a ^ b; }>();
  // Results that follow from one another, whichever is the first.
  const auto starting_with = [&](int first) {
    const int second = first ^ (call.exclusive ? 5 : 3);
    return result_in(call, {{call.values_out, {first, second, second ^ (call.exclusive ? 3 : 9)}}});
  };
  const auto expect_only = [&](int first) {
    EXPECT_THAT(starting_with(first), IsEmpty());
    EXPECT_THAT(starting_with(first + 1), only(error, Rule::cub_bug, "d_out[0]"));
  };
  expect_only(5);

  const std::int8_t initial = -2;
  call.initial = &initial;
  call.initial_type = type_of<std::int8_t>();
  expect_only(-2 ^ 5);
  call.exclusive = true;
  expect_only(-2);

  call.initial = nullptr;
  call.initial_type = type_of<int>();
  call.future_initial = buffer("init_value", Ints{40});
  expect_only(40);
}

TEST_F(Inspections, OperatorsKeepTheirLaws) {
  Call scan = over_values(Primitive::scan, {5, 3, 2}, Operation::custom);
  scan.combine = functor<[](int a, int b) { return a - b; }>();
  EXPECT_THAT(check(scan), only(warning, Rule::operator_law, "= 0 but op(a, op(b, c)) = 4"));
  scan.combine = functor<[](int a, int /*b*/) { return a; }>();
  EXPECT_THAT(result_in(scan, {{scan.values_out, {5, 5, 5}}}), IsEmpty());
  EXPECT_THAT(result_in(scan, {{scan.values_out, {5, 5, 3}}}),
              only(warning, Rule::operator_law, "d_out[2]"));
  scan.primitive = Primitive::reduce;
  EXPECT_THAT(check(scan), only(warning, Rule::operator_law, "not commutative"));

  Call sort = over_keys(Primitive::merge_sort, {0, 2, 4});
  sort.compare = functor<[](int a, int b) { return a >= b; }>();
  EXPECT_THAT(check(sort), only(error, Rule::operator_law, "(a, a) is true"));
  sort.compare = functor<[](int a, int b) { return a + 3 < b; }>();
  EXPECT_THAT(check(sort), only(error, Rule::operator_law, "b is d_keys_in[1] = 2"));
}

TEST_F(Inspections, SelectionsAndPartitions) {
  Call call = counted(over_values(Primitive::select, {10, 20, 30, 40}));
  call.flags = buffer("d_flags", Ints{0, 7, 0, 1});
  expect_only_this_passes(call, {{call.values_out, {20, 40}}, {call.count_out, {2}}});
  call.primitive = Primitive::partition;
  expect_only_this_passes(call, {{call.values_out, {20, 40, 30, 10}}, {call.count_out, {2}}});
  call.primitive = Primitive::three_way_partition;
  call.second_flags = buffer("d_second_flags", Ints{1, 1, 0, 0});
  call.second_out = buffer("d_second_part_out", Ints(1));
  call.rejected_out = buffer("d_unselected_out", Ints(1));
  expect_only_this_passes(call, {{call.values_out, {20, 40}},
                                 {call.second_out, {10}},
                                 {call.rejected_out, {30}},
                                 {call.count_out, {2, 1}}});
  call.values_out = buffer("d_out", Ints(1));
  EXPECT_THAT(check(call), only(error, Rule::out_of_bounds, "d_out needs 2 items"));
}

TEST_F(Inspections, Runs) {
  Call call = counted(with_positions(over_keys(Primitive::unique, {4, 6, 6, 6, 9})));
  expect_only_this_passes(
      call, {{call.keys_out, {4, 6, 9}}, {call.values_out, {0, 1, 4}}, {call.count_out, {3}}});
  call.values_in = {};
  call.primitive = Primitive::encode;
  expect_only_this_passes(
      call, {{call.keys_out, {4, 6, 9}}, {call.values_out, {1, 3, 1}}, {call.count_out, {3}}});
  call.primitive = Primitive::non_trivial_runs;
  expect_only_this_passes(call,
                          {{call.keys_out, {1}}, {call.values_out, {3}}, {call.count_out, {1}}});
}

TEST_F(Inspections, Histograms) {
  Call call = call_of(Primitive::histogram, 6);
  call.values_in = buffer("d_samples", Ints{-1, 0, 4, 5, 9, 11});
  call.accumulator = call.image.level_type = type_of<int>();
  call.image.active_channels = 1;
  const int lower = 0;
  const int upper = 10;
  checked::Channel& channel = call.image.channel[0];
  channel = {buffer("d_histogram", Ints(2)), {}, 3, &lower, &upper};
  expect_only_this_passes(call, {{channel.histogram, {2, 2}}});
  channel = {channel.histogram, buffer("d_levels", Ints{-5, 0, 12}), 3};
  expect_only_this_passes(call, {{channel.histogram, {1, 5}}});
}

TEST_F(Inspections, SamplesOnTheEdgesOfBinsCountOnceOnEitherSide) {
  Call call = call_of(Primitive::histogram, 4);
  call.values_in = buffer<float>("d_samples", {1, 1, 3, 3});
  call.accumulator = call.image.level_type = type_of<float>();
  call.image.active_channels = 1;
  const float lower = 0;
  const float upper = 4;
  call.image.channel[0] = {buffer("d_histogram", Ints(4)), {}, 5, &lower, &upper};
  const auto giving = [&](const Ints& counts) {
    return result_in(call, {{call.image.channel[0].histogram, counts}});
  };
  EXPECT_THAT(giving({0, 2, 0, 2}), IsEmpty());
  EXPECT_THAT(giving({1, 1, 2, 0}), IsEmpty());
  EXPECT_THAT(giving({0, 0, 0, 0}), only(error, Rule::cub_bug, "[1] = 0, but should be 2."));
  EXPECT_THAT(giving({2, 2, 0, 2}), only(error, Rule::cub_bug, "[1] = 2, but should be 0."));
  EXPECT_THAT(giving({0, 1, 1, 2}), only(error, Rule::cub_bug, "[1] = 1, but should be 2."));
}

TEST_F(Inspections, OneThatCannotRunSaysSoUnlessThereIsNoGpu) {
  const Call call = over_values(Primitive::reduce, {1, 2});
  platform.inspection_status = cudaErrorNoKernelImageForDevice;
  EXPECT_THAT(check(call), only(note, Rule::surprise, "cudaErrorNoKernelImageForDevice"));
  EXPECT_EQ(status, cudaSuccess);
  platform.major_version = 0;
  EXPECT_THAT(check(call), IsEmpty());
}

TEST_F(Inspections, InitialValuesThatSpoilTheResult) {
  int initial = 0;
  Call call = over_values(Primitive::reduce, {2, 5, 3, 4}, Operation::custom);
  call.combine = functor<[](int a, int b) { return a * b; }>();
  call.initial = &initial;
  call.initial_type = type_of<int>();
  EXPECT_THAT(result_in(call, {{call.values_out, {0}}}),
              only(warning, Rule::operator_law, "absorbs"));
  call.operation = Operation::min;
  call.combine = {};
  EXPECT_THAT(result_in(call, {{call.values_out, {0}}}), only(note, Rule::operator_law, "absorbs"));
  call.operation = Operation::sum;
  EXPECT_THAT(result_in(call, {{call.values_out, {14}}}), IsEmpty());
  call.values_in = buffer<float>("d_in", {1, 2, 0.25, 4});
  EXPECT_THAT(check(call), only(warning, Rule::overflow, "accumulates in int"));
  initial = 1;
  call.values_in = buffer<float>("d_in", {1, 2, 3, 4});
  EXPECT_THAT(check(call), IsEmpty()) << "whole numbers lose nothing";
}

TEST_F(Inspections, AHeldStreamCostsLittleAfterTheFirstWait) {
  platform.is_held = true;
  const Call call = over_values(Primitive::copy, {1});
  for (int sample = 0; sample < 1000; ++sample) {
    ASSERT_THAT(check(call), only(note, Rule::surprise, "was not checked"));
  }
  EXPECT_LT(platform.waited, std::chrono::seconds(3));
  EXPECT_EQ(platform.inspections, 0);
}

}  // namespace
}  // namespace cubscope
