#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "cases/tiles.hpp"
#include "gpu/segments.hpp"

// What the families of block and warp collectives have in common. Each cuts n items into tiles, of
// which the last may be partial, so that one n compares every algorithm and tile.

namespace cubscope {

using BlockTiles = TileList<Tile<128, 4>, Tile<128, 16>, Tile<256, 8>, Tile<512, 2>>;
/// CUB shuffles where the lanes are a power of two, and else goes through shared memory.
using WarpSumTiles = TileList<Tile<32, 1>, Tile<32, 4>, Tile<8, 4>, Tile<24, 4>>;
using WarpSortTiles = TileList<Tile<32, 1>, Tile<32, 4>, Tile<32, 16>, Tile<8, 4>>;

class TiledProblem : public Problem {
 public:
  TiledProblem(const Params& params, Workspace& workspace, std::size_t items_a_tile);

  [[nodiscard]] std::size_t tiles() const { return (input.size + tile_size - 1) / tile_size; }

  std::string tile;
  std::size_t tile_size;
  Array input;
  Array output;
};

/// Which sums of a tile are written: its total, or the inclusive sum at each of its items.
enum class Summed : std::uint8_t { total, prefixes };

/// `output` has those sums, tile after tile.
template <Summed summed>
class TileSums : public TiledProblem {
 public:
  using Types = TypeList<std::uint32_t, float, std::uint64_t>;

  TileSums(const Params& params, Workspace& workspace, std::size_t items_a_tile);
  void check(Executor executor, Verdict& verdict) const override;

 private:
  Segments segments_;
};

/// `output` has each tile in ascending order.
class TileSorts : public TiledProblem {
 public:
  using Types = TypeList<std::uint32_t>;

  TileSorts(const Params& params, Workspace& workspace, std::size_t items_a_tile);
  void check(Executor executor, Verdict& verdict) const override;
};

/// Gives one of the problems above its tiles.
template <class Base, class List>
class OnTiles : public Base {
 public:
  using Tiles = List;

  OnTiles(const Params& params, Workspace& workspace)
      : Base(params, workspace, Tiles::size_of(params.text("tile"))) {}
};

FamilySpec collective_family(const char* summary, Axis types, Axis tiles);

template <class P>
FamilySpec collective_family(const char* summary) {
  return collective_family(summary, P::Types::axis(), P::Tiles::axis("threads x items a thread"));
}

}  // namespace cubscope
