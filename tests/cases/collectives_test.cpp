// The collectives have no host variant, so their validators get results that are made here.

#include <algorithm>
#include <numeric>
#include <span>

#include "bench/run/configuration_runner.hpp"
#include "cases/collectives/tiled_problems.hpp"
#include "tests/support/on_both.hpp"

namespace cubscope {
namespace {

using Tiled = std::span<std::uint32_t>;
/// Appends the output of one tile, which it may change.
using Solve = void (*)(Tiled, Words&);

void append(Tiled tile, Words& out) { out.insert(out.end(), tile.begin(), tile.end()); }

void sum(Tiled tile, Words& out) { out.push_back(std::reduce(tile.begin(), tile.end())); }

void sum_but_the_last(Tiled tile, Words& out) { sum(tile.first(tile.size() - 1), out); }

void scan(Tiled tile, Words& out) {
  std::inclusive_scan(tile.begin(), tile.end(), std::back_inserter(out));
}

void scan_exclusively(Tiled tile, Words& out) {
  std::exclusive_scan(tile.begin(), tile.end(), std::back_inserter(out), 0U);
}

void scan_on_from_the_tile_before(Tiled tile, Words& out) {
  tile[0] += out.empty() ? 0 : out.back();
  scan(tile, out);
}

void sort(Tiled tile, Words& out) {
  std::ranges::sort(tile);
  append(tile, out);
}

void sort_with_a_key_twice(Tiled tile, Words& out) {
  tile[0] = tile[1];
  sort(tile, out);
}

void add_places(Tiled tile, Words& out) {
  for (std::uint32_t place = 0; place < tile.size(); ++place) {
    out.push_back(tile[place] + place);
  }
}

/// As if a thread had its 4 items striped, and took them for blocked.
void add_places_of_the_wrong_arrangement(Tiled tile, Words& out) {
  for (std::uint32_t place = 0; place < tile.size(); ++place) {
    out.push_back(tile[place] + (place % 128 * 4) + (place / 128));
  }
}

class Collectives : public OnBoth {
 protected:
  /// With each of the family's tiles, of which the last is partial.
  static void expect_valid(bool is_valid, const char* family, Solve solve) {
    const Request request{.filter = concat('^', family, '/'), .axes = {"n=5003"}};
    for (const Configuration& one : make_plan(Registry::global(), request)) {
      Workspace workspace(executor(), 1, 0);
      const auto made = make_problem(one, workspace);
      const auto& problem = static_cast<const TiledProblem&>(*made);
      Words items = download<std::uint32_t>(problem.input);
      Words out;
      for (std::size_t first = 0; first < items.size(); first += problem.tile_size) {
        solve(Tiled(items).subspan(first, std::min(problem.tile_size, items.size() - first)), out);
      }
      ASSERT_EQ(out.size(), problem.output.size);
      executor().copy(problem.output.data, out.data(), problem.output.bytes());
      executor().synchronize();
      Verdict verdict;
      problem.check(executor(), verdict);
      EXPECT_EQ(verdict.valid(), is_valid) << one.name;
    }
  }
};
CUBSCOPE_ON_BOTH(Collectives);

TEST_P(Collectives, ASumNeedsEveryItem) {
  for (const char* family : {"block_reduce", "warp_reduce"}) {
    expect_valid(true, family, sum);
    expect_valid(false, family, sum_but_the_last);
  }
}

TEST_P(Collectives, AScanIsInclusiveAndStartsAgainWithEachTile) {
  for (const char* family : {"block_scan", "warp_scan"}) {
    expect_valid(true, family, scan);
    expect_valid(false, family, scan_exclusively);
    expect_valid(false, family, scan_on_from_the_tile_before);
  }
}

TEST_P(Collectives, ASortOrdersTheTilesOwnKeys) {
  for (const char* family : {"block_merge_sort", "warp_merge_sort"}) {
    expect_valid(true, family, sort);
    expect_valid(false, family, append);
    expect_valid(false, family, sort_with_a_key_twice);
  }
}

TEST_P(Collectives, ALoadInTheWrongArrangementShowsThoughTheStoreUndoesIt) {
  expect_valid(true, "block_load_store", add_places);
  expect_valid(false, "block_load_store", add_places_of_the_wrong_arrangement);
}

}  // namespace
}  // namespace cubscope
