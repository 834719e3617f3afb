#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>

#include "bench/case.hpp"

namespace cubscope {

template <int thread_count, int items_per_thread>
struct Tile {
  static constexpr int threads = thread_count;
  static constexpr int items = items_per_thread;
  static constexpr std::size_t size = std::size_t{threads} * items;
  /// Whether its keys fit in the 48 KiB of static shared memory that a block can have.
  static constexpr bool fits_on_chip = size * sizeof(std::uint32_t) < 48 << 10;

  static std::string name() { return concat(threads, 'x', items); }
};

/// BlockRadixSort ranks with 16-bit counters, and asserts at compile time that a tile has at most
/// 65535 keys. 771x85 is exactly that many; 512x127 is the most for 512 threads.
using Tiles = std::tuple<Tile<512, 2>, Tile<256, 8>, Tile<512, 127>, Tile<771, 85>>;

template <class Visitor>
void for_each_tile(Visitor visitor) {
  std::apply([&](auto... tiles) { (visitor(tiles), ...); }, Tiles{});
}

/// Calls `visitor` with the `Tile` of that name.
template <class Visitor>
void visit_tile(const std::string& name, Visitor visitor) {
  for_each_tile([&](auto tile) {
    if (tile.name() == name) {
      visitor(tile);
    }
  });
}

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
