#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "bench/case.hpp"

namespace cubscope {

/// What one block or one logical warp works on.
template <int thread_count, int items_per_thread>
struct Tile {
  static constexpr int threads = thread_count;
  static constexpr int items = items_per_thread;
  static constexpr std::size_t size = std::size_t{threads} * items;
  /// Whether 32-bit items fit in the 48 KiB of static shared memory that a block can have.
  static constexpr bool fits_on_chip = size * sizeof(std::uint32_t) < 48 << 10;

  static std::string name() { return concat(threads, 'x', items); }
};

/// The tiles that a family is compiled for. The first is the default.
template <class... Tiles>
struct TileList {
  static Axis axis(const char* help) { return Axis::choice("tile", {Tiles::name()...}, help); }

  /// Calls `visitor` with the `Tile` of that name.
  template <class Visitor>
  static void visit(const std::string& name, Visitor visitor) {
    ((name == Tiles::name() ? visitor(Tiles{}) : void()), ...);
  }

  static std::size_t size_of(const std::string& name) {
    return ((name == Tiles::name() ? Tiles::size : 0) + ...);
  }
};

}  // namespace cubscope
