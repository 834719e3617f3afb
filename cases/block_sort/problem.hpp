#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "cases/tiles.hpp"

namespace cubscope {

/// BlockRadixSort ranks with 16-bit counters, and asserts at compile time that a tile has at most
/// 65535 keys. 771x85 is exactly that many; 512x127 is the most for 512 threads.
using RadixTiles = TileList<Tile<512, 2>, Tile<256, 8>, Tile<512, 127>, Tile<771, 85>>;

/// Consecutive tiles of uniform u32 keys, each sorted apart.
class BlockSortProblem : public Problem {
 public:
  static constexpr const char* family = "block_sort";
  using Key = std::uint32_t;

  BlockSortProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  std::string tile;
  std::size_t tile_size;
  unsigned tiles;
  Array keys_in;
  Array keys_out;
};

/// For variants that keep a tile in shared memory.
Objection declines_large_tile(const Params& params);

}  // namespace cubscope
