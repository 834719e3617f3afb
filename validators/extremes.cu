#include "validators/extremes.hpp"

#include "validators/loops.cuh"

namespace cubscope {
namespace {

struct Least {
  std::uint64_t rank = UINT64_MAX;
  std::size_t index = SIZE_MAX;

  CUBSCOPE_HOST_DEVICE void add(Least other) {
    *this = other.rank < rank || (other.rank == rank && other.index < index) ? other : *this;
  }
};

}  // namespace

std::size_t find_extreme(Executor executor, Array keys, bool largest) {
  const auto rank = [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return Least{largest ? ~keys.ordered(i) : keys.ordered(i), i};
  };
  return fold<Least>(executor, keys.size, rank).index;
}

}  // namespace cubscope
