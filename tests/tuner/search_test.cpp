#include "tuner/search.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

#include "core/hash.hpp"

namespace cubscope {
namespace {

using Landscape = std::function<std::optional<double>(const Setting&)>;

struct Searched {
  double best = 0;
  std::size_t tried = 0;
  int generations = 0;
};

Searched search(const PolicySpace& space, const Shape& shape, const Policy& cubs,
                const Landscape& time, bool is_exhaustive = false) {
  Search search(space, shape, cubs);
  search.record(cubs, time({space, cubs, shape}));
  std::set<Policy> seen{cubs};
  for (int generations = 0;; ++generations) {
    const std::vector<Policy> next = is_exhaustive ? search.enumerate(500) : search.propose(48);
    if (next.empty()) {
      return {search.ranking().front().first, seen.size(), generations};
    }
    for (const Policy& policy : next) {
      EXPECT_TRUE(seen.insert(policy).second) << space.describe(policy);
      EXPECT_TRUE(space.allows({space, policy, shape})) << space.describe(policy);
      search.record(policy, time({space, policy, shape}));
    }
  }
}

const PolicySpace& merge_sort() { return *space_of("sort", "cub_merge"); }

TEST(Search, ComesNearTheBestOfASpaceInAFractionOfIt) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    // A ridge along one size of tile, bank conflicts, and some policies that fail.
    const Landscape time = [tile = between(9.5, 12.3), items = between(7, 25),
                            load = between(-0.1, 0.1), store = between(-0.1, 0.1),
                            seed](const Setting& at) -> std::optional<double> {
      const auto value = [&](const char* knob) { return static_cast<double>(at[knob]); };
      if (at["cache"] == 1 && mix(seed, static_cast<std::uint64_t>(at["items"])) % 2 == 0) {
        return std::nullopt;
      }
      return 1 + (0.1 * std::pow(std::log2(value("threads") * value("items")) - tile, 2)) +
             (0.1 * std::pow(std::log2(value("items") / items), 2)) +
             (at["items"] % 2 == 0 ? 0.1 : 0) + (load * value("load")) + (store * value("store"));
    };
    const Policy cubs{256, 8, 1, 1, 0};
    const Searched whole = search(merge_sort(), {8}, cubs, time, true);
    const Searched found = search(merge_sort(), {8}, cubs, time);
    EXPECT_LT(found.best, 1.03 * whole.best) << seed;
    EXPECT_LT(5 * found.tried, whole.tried) << seed;
  }
}

TEST(Search, EndsAfterOneGenerationWhereNothingIsFaster) {
  const Searched found =
      search(merge_sort(), {8}, {256, 8, 1, 1, 0}, [](const Setting& /*at*/) { return 1; });
  EXPECT_EQ(found.generations, 1);
}

TEST(Search, StartsWithATileThatHoldsTheSegmentsAndSparesTheOtherKnobs) {
  const PolicySpace& space = *space_of("segmented_sort", "cub");
  const Shape shape{4, 100, 290, 398, 400};
  const Policy cubs{256, 16, 7, 2, 9, 1, 0, 256, 23, 6};
  const std::vector<Policy> first = Search(space, shape, cubs).propose(16);
  const Setting start{space, first.front(), shape};
  EXPECT_EQ(start["medium_threads"] * start["medium_items"], 416);
  for (const Policy& policy : first) {
    const Setting at{space, policy, shape};
    if (at["medium_threads"] * at["medium_items"] >= 400) {
      EXPECT_EQ(at["large_items"], 23) << space.describe(policy);
    }
  }
}

TEST(Search, NoReductionLoadsMoreThanItsItems) {
  const PolicySpace& space = *space_of("segmented_reduce", "cub");
  const Shape shape{4, 100, 150, 200, 200};
  Search search(space, shape, {256, 16, 4, 0, 1});
  EXPECT_EQ(search.propose(1).front(), (Policy{32, 2, 2, 0, 1}));
  for (const Policy& policy : search.enumerate(1000)) {
    EXPECT_GE(policy[space.index_of("items")], policy[space.index_of("vector")]);
  }
}

TEST(Search, NoPolicyThatWaitsForOtherTilesHasAPartialWarpOrAStaleLoad) {
  for (const auto& [family, variant] : {std::pair("scan", "cub"),
                                        {"select", "cub"},
                                        {"sort", "cub_radix"},
                                        {"sort", "cub_merge"}}) {
    const PolicySpace& space = *space_of(family, variant);
    for (const std::int64_t threads : space.knobs[space.index_of("threads")].values) {
      EXPECT_EQ(threads % 32, 0) << family;
    }
    for (const Knob& knob : space.knobs) {
      EXPECT_THAT(knob.enumerators, testing::Not(testing::Contains("LDG"))) << family;
      EXPECT_THAT(knob.fields, testing::Each(testing::Not(testing::HasSubstr("radix_bits"))));
    }
  }
}

}  // namespace
}  // namespace cubscope
