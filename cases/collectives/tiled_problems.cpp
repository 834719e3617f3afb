#include "cases/collectives/tiled_problems.hpp"

#include <utility>

#include "bench/data/segmentation.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"
#include "validators/sums.hpp"

namespace cubscope {
namespace {

/// A thread adds at most 16 items in a row, and the rest is a tree or a short rake.
constexpr Summation in_a_tile{128};

/// "tile=128x4,256x8"
std::string every_value(const Axis& axis) {
  std::string sweep = axis.name;
  for (const std::string& choice : axis.choices) {
    sweep += (choice == axis.choices.front() ? '=' : ',') + choice;
  }
  return sweep;
}

}  // namespace

TiledProblem::TiledProblem(const Params& params, Workspace& workspace, std::size_t items_a_tile)
    : tile(params.text("tile")),
      tile_size(items_a_tile),
      input(workspace.input("input", params.type(), params.count("n"), Distribution::uniform)) {}

template <Summed summed>
TileSums<summed>::TileSums(const Params& params, Workspace& workspace, std::size_t items_a_tile)
    : TiledProblem(params, workspace, items_a_tile),
      segments_(make_segments(workspace, input.size, LengthRange{tile_size, tile_size})) {
  output = workspace.sums("sums", input.type, summed == Summed::total ? tiles() : input.size);
}

template <Summed summed>
void TileSums<summed>::check(Executor executor, Verdict& verdict) const {
  if constexpr (summed == Summed::total) {
    verdict.add("segment-sums", check_segment_sums(executor, input, segments_, output, in_a_tile));
  } else {
    verdict.add("prefix-sums", check_inclusive_sums(executor, input, segments_, output, in_a_tile));
  }
}

template class TileSums<Summed::total>;
template class TileSums<Summed::prefixes>;

TileSorts::TileSorts(const Params& params, Workspace& workspace, std::size_t items_a_tile)
    : TiledProblem(params, workspace, items_a_tile) {
  output = workspace.output("keys_out", input.type, input.size);
}

void TileSorts::check(Executor executor, Verdict& verdict) const {
  verdict.add("order", check_order(executor, output, {.segment_length = tile_size}));
  verdict.add("permutation",
              check_permutation(executor, {input, {}, tile_size}, {output, {}, tile_size}));
}

FamilySpec collective_family(const char* summary, Axis types, Axis tiles) {
  const std::string all_tiles = every_value(tiles);
  Suites suites{.quick = {concat("n=2^24 ", all_tiles)},
                .ci = {"n=2^24"},
                .full = {concat("n=2^12,2^24 ", every_value(types), ' ', all_tiles)}};
  return {
      .summary = summary,
      .axes = {std::move(types), item_count_axis(1), std::move(tiles)},
      .suites = std::move(suites),
      .declines = declines_past_int,
      .figures = {{.kind = FigureSpec::Kind::choices,
                   .section = "Collectives",
                   .note = "Each algorithm and tile (threads × items a thread) on the same items, "
                           "with the fastest first.",
                   .across = "tile"}},
  };
}

}  // namespace cubscope
