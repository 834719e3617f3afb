#include "tests/checker/inspections.hpp"

// The inspections of calls that only move or find items: merges, searches, gathers and copies.

namespace cubscope {
namespace {

class SortedRanges : public Inspections {
 protected:
  Call over_two(Primitive primitive, checked::Variety variety, const Ints& first,
                const Ints& second) {
    Call call = call_of(primitive, std::ssize(first));
    call.variety = variety;
    call.is_standard = true;
    call.keys_in = buffer("first", first);
    call.second_keys = buffer("first2", second);
    call.second_items = {"n2", std::ssize(second), std::ssize(second)};
    (primitive == Primitive::search ? call.values_out : call.keys_out) =
        buffer("result", Ints(first.size() + second.size()));
    call.count_out = primitive == Primitive::set_operation ? buffer("count", Ints(1)) : Operand{};
    return call;
  }
};

TEST_F(SortedRanges, MergesSetsAndSearches) {
  using enum checked::Variety;
  const Ints a{1, 1, 1, 4, 7};
  const Ints b{1, 4, 4, 9};
  Call call = over_two(Primitive::merge, none, a, b);
  expect_only_this_passes(call, {{call.keys_out, {1, 1, 1, 1, 4, 4, 4, 7, 9}}});
  for (const auto& [variety, result] : std::vector<std::pair<checked::Variety, Ints>>{
           {set_union, {1, 1, 1, 4, 4, 7, 9}},
           {set_intersection, {1, 4}},
           {set_difference, {1, 1, 7}},
           {set_symmetric_difference, {1, 1, 4, 7, 9}}}) {
    call = over_two(Primitive::set_operation, variety, a, b);
    expect_only_this_passes(
        call, {{call.keys_out, result}, {call.count_out, {static_cast<int>(result.size())}}});
  }
  for (const auto& [variety, result] : std::vector<std::pair<checked::Variety, Ints>>{
           {lower_bound, {5, 0, 3}}, {upper_bound, {5, 3, 3}}, {binary_search, {0, 1, 0}}}) {
    call = over_two(Primitive::search, variety, a, {9, 1, 2});
    expect_only_this_passes(call, {{call.values_out, result}});
  }
}

TEST_F(SortedRanges, AnUnsortedInputIsNamedWithItsIndex) {
  EXPECT_THAT(check(over_two(Primitive::merge, {}, {0, 2}, {1, 5, 3})),
              only(error, Rule::precondition, "second input is not sorted: first2[2] = 3"));
  Call call = over_two(Primitive::search, checked::Variety::lower_bound, {0, 2}, {1});
  call.descending = true;
  EXPECT_THAT(check(call), only(error, Rule::precondition, "first[1] = 2 follows"));
}

TEST_F(SortedRanges, ASearchByAComparatorNeedsOnlyAPartition) {
  Call call = over_two(Primitive::search, checked::Variety::lower_bound, {3, 1, 2, 9, 8}, {5});
  call.is_standard = false;
  call.compare = functor<[](const int* key, const int* wanted) { return *key <= *wanted; }, true,
                         const int*>();
  EXPECT_THAT(check(call), IsEmpty());
  call.second_keys = buffer("first2", Ints{2});
  EXPECT_THAT(check(call), only(error, Rule::precondition, "first[1] comes before first2[0]"));
}

TEST_F(SortedRanges, TiesKeepTheirOrderIfTheCallIsStable) {
  using enum checked::Variety;
  for (const auto& [variety, by_functor] :
       {std::pair(none, false), {none, true}, {set_union, false}}) {
    Call call = over_two(variety == none ? Primitive::merge : Primitive::set_operation, variety,
                         {1, 1}, {1, 1, 1});
    call.values_in = buffer("values_first1", Ints{8, 3});
    call.second_values = buffer("values_first2", Ints{5, 9, 0});
    call.values_out = buffer("values_result", Ints(5));
    call.is_standard = !by_functor;
    call.compare = by_functor ? functor<[](int a, int b) { return a < b; }>() : checked::UserCode{};
    Ints values = variety == none ? Ints{8, 3, 5, 9, 0} : Ints{8, 3, 0};
    const auto result = [&] {
      Outputs outputs{{call.keys_out, Ints(values.size(), 1)}, {call.values_out, values}};
      if (variety != none) {
        outputs.emplace_back(call.count_out, Ints{3});
      }
      return result_in(call, outputs);
    };
    call.stable = true;
    EXPECT_THAT(result(), IsEmpty());
    std::swap(values[1], values[2]);
    EXPECT_THAT(result(), only(error, Rule::cub_bug, "wrong result"));
    call.stable = false;
    EXPECT_THAT(result(), IsEmpty());
  }
}

TEST_F(Inspections, IndicesNeedNotCountFromZero) {
  Call call = over_values(Primitive::gather, {10, 20, 30});
  call.values_in.data = static_cast<const int*>(call.values_in.data) - 1;
  call.indices = buffer("map", Ints{3, 1, 2});
  expect_only_this_passes(call, {{call.values_out, {30, 10, 20}}});
  call.indices = buffer("map", Ints{3, 1, 4});
  EXPECT_THAT(check(call), only(error, Rule::precondition, "map[2] = 4"));
  call.indices = buffer("map", Ints{4, 4, 4});
  EXPECT_THAT(check(call), only(error, Rule::pointer, "in no allocation"));
}

TEST_F(Inspections, GathersAndScatters) {
  Call call = over_values(Primitive::gather, {10, 20, 30});
  call.indices = buffer("map", Ints{2, 0, 0});
  expect_only_this_passes(call, {{call.values_out, {30, 10, 10}}});
  Call masked = call;
  masked.flags = buffer("stencil", Ints{1, 0, 1});
  masked.values_out = buffer("d_out", Ints{0, 5, 0});
  EXPECT_THAT(result_in(masked, {{masked.values_out, {30, 5, 10}}}), IsEmpty());
  EXPECT_THAT(result_in(masked, {{masked.values_out, {30, 10, 10}}}),
              only(error, Rule::cub_bug, "map[1]"));
  call.primitive = Primitive::scatter;
  EXPECT_THAT(result_in(call, {{call.values_out, {20, 0, 11}}}),
              only(error, Rule::cub_bug, "map[0]"));
  EXPECT_THAT(result_in(call, {{call.values_out, {30, 0, 10}}}),
              only(warning, Rule::precondition, "map[1] = 0"));
  for (const int outside : {3, -1}) {
    call.indices = buffer("map", Ints{2, outside, 0});
    EXPECT_THAT(check(call), only(error, Rule::precondition, concat("map[1] = ", outside)));
  }
  call.flags = buffer("stencil", Ints{1, 0, 1});
  EXPECT_THAT(result_in(call, {{call.values_out, {30, 0, 10}}}), IsEmpty());

  call = over_values(Primitive::gather, {10, 20, 30});
  call.items.used = call.items.given = 1;
  call.values_out = alias("d_out", call.values_in);
  call.indices = buffer("map", Ints{2});
  EXPECT_THAT(result_in(call, {{call.values_out, {30}}}), IsEmpty())
      << "it reads only past its output";
  call.indices = buffer("map", Ints{0});
  EXPECT_THAT(check(call), only(error, Rule::overlap, "part of d_out"));
}

TEST_F(Inspections, CopiesFillsDifferencesAndSplits) {
  Call call = over_values(Primitive::copy, {4, 9, 5});
  expect_only_this_passes(call, {{call.values_out, {4, 9, 5}}});
  call.primitive = Primitive::difference;
  call.combine = functor<[](int a, int b) { return a - b; }>();
  expect_only_this_passes(call, {{call.values_out, {4, 5, -4}}});
  call.descending = true;
  expect_only_this_passes(call, {{call.values_out, {-5, 4, 5}}});

  call.primitive = Primitive::split;
  call.flags = buffer("stencil", Ints{0, 1, 1});
  call.count_out = buffer("count", Ints(1));
  expect_only_this_passes(call, {{call.values_out, {5, 9, 4}}, {call.count_out, {2}}});
  call.stable = true;
  EXPECT_THAT(result_in(call, {{call.values_out, {5, 9, 4}}, {call.count_out, {2}}}),
              only(error, Rule::cub_bug, "wrong result"));

  const int initial = 7;
  call = over_values(Primitive::fill, {0, 0, 0});
  call.initial = &initial;
  call.initial_type = type_of<int>();
  expect_only_this_passes(call, {{call.values_out, {7, 7, 7}}});
  call.is_sequence = true;
  call.step = -2;
  expect_only_this_passes(call, {{call.values_out, {7, 5, 3}}});
}

TEST_F(Inspections, TopKeys) {
  Call call = over_keys(Primitive::top_k, {50, 10, 90, 50, 70});
  call.descending = true;
  call.second_items = {"k", 3, 3};
  expect_only_this_passes(call, {{call.keys_out, {70, 50, 90}}});
}

TEST_F(Inspections, TheWorstOfTheTopKeysKeepTheirValues) {
  Call call = with_positions(over_keys(Primitive::top_k, {50, 10, 90, 50, 50}));
  call.descending = true;
  call.second_items = {"k", 3, 3};
  const auto giving = [&](const Ints& values) {
    return result_in(call, {{call.keys_out, {50, 90, 50}}, {call.values_out, values}});
  };
  EXPECT_THAT(giving({0, 2, 3}), IsEmpty());
  EXPECT_THAT(giving({4, 2, 0}), IsEmpty());
  EXPECT_THAT(giving({0, 2, 1}), only(error, Rule::cub_bug, "d_values_out"));
  EXPECT_THAT(giving({3, 2, 3}), only(error, Rule::cub_bug, "d_values_out"));
}

TEST_F(Inspections, BatchedCopies) {
  const Operand from = buffer("", Ints{1, 2, 3, 4});
  const Operand to = buffer("", Ints(4));
  const auto at = [](const Operand& items, std::uint64_t i) {
    return reinterpret_cast<std::uint64_t>(items.data) + (i * sizeof(int));
  };
  Call call = call_of(Primitive::batched_copy, 2);
  call.unit_bytes = sizeof(int);
  call.keys_in = buffer<std::uint64_t>("sources", {at(from, 0), at(from, 1)});
  call.indices = buffer<std::uint64_t>("targets", {at(to, 3), at(to, 0)});
  call.values_in = buffer("sizes", Ints{1, 3});
  expect_only_this_passes(call, {{to, {2, 3, 4, 1}}});
  call.values_in = buffer("sizes", Ints{2, 3});
  EXPECT_THAT(check(call), only(error, Rule::out_of_bounds, "the target of range 0"));
  call.indices = buffer<std::uint64_t>("targets", {at(to, 2), at(to, 0)});
  EXPECT_THAT(check(call), only(error, Rule::overlap, "range 0 overlaps the target of range 1"));
}

}  // namespace
}  // namespace cubscope
