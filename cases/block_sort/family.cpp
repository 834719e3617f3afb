#include "cases/block_sort/problem.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

// The family `block_sort`: BlockRadixSort on many tiles, by where the keys and its storage lie.

namespace cubscope {
namespace {

std::size_t keys_in_tile(const Params& params) { return RadixTiles::size_of(params.text("tile")); }

Work block_sort_work(const Params& params) {
  const double keys = params.number("tiles") * static_cast<double>(keys_in_tile(params));
  return {keys, 2 * keys * sizeof(BlockSortProblem::Key)};
}

const RegisterFamily<BlockSortProblem> block_sort_family({
    .summary = "tiles of u32 keys, each sorted by one block",
    .axes = {RadixTiles::axis("threads x keys a thread; BlockRadixSort takes at most 65535 keys"),
             Axis::count("tiles", 1, 1, "the number of tiles, and so of blocks")},
    .suites =
        {
            .quick = {"tile=512x2,256x8 tiles=1,16384", "tile=771x85 tiles=1"},
            .ci = {"tile=512x2,256x8 tiles=1,16384", "tile=512x127,771x85 tiles=1,256"},
            .full = {"tile=512x2,256x8 tiles=1,4,16,64,256,1024,4096,16384,65536",
                     "tile=512x127,771x85 tiles=1,4,16,64,256,1024"},
        },
    .work = block_sort_work,
    .declines =
        [](const Params& params) { return limit_to_int_count(block_sort_work(params).items); },
    .figures = {{.kind = FigureSpec::Kind::relative_time,
                 .section = "Block-sort penalty",
                 .note =
                     "What it costs to keep a block's keys and TempStorage in global memory, or "
                     "to use the device-level sort.",
                 .across = "tiles",
                 .reference = "shared",
                 .x_title = "tiles (blocks)",
                 .y_title = "time (× that in shared memory)"}},
});

}  // namespace

BlockSortProblem::BlockSortProblem(const Params& params, Workspace& workspace)
    : tile(params.text("tile")),
      tile_size(keys_in_tile(params)),
      tiles(static_cast<unsigned>(params.count("tiles"))),
      keys_in(workspace.input("keys_in", KeyType::u32, tiles * tile_size, Distribution::uniform)),
      keys_out(workspace.output("keys_out", keys_in.type, keys_in.size)) {}

void BlockSortProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("order", check_order(executor, keys_out, {.segment_length = tile_size}));
  verdict.add("permutation",
              check_permutation(executor, {keys_in, {}, tile_size}, {keys_out, {}, tile_size}));
}

Objection declines_large_tile(const Params& params) {
  bool fits = false;
  RadixTiles::visit(params.text("tile"), [&](auto tile) { fits = tile.fits_on_chip; });
  if (fits) {
    return std::nullopt;
  }
  return concat("its ", keys_in_tile(params) * sizeof(BlockSortProblem::Key),
                " bytes of keys do not fit in shared memory");
}

}  // namespace cubscope
