#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "marks.cuh"
#include "window.cuh"

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// Selects among ranks in shared memory: at least k of them, and at most 32 for each member.
template <class Team, class Rank>
struct Selection {
  static constexpr unsigned width = Vector<Rank>::size;

  const Vector<Rank>* ranks;
  std::uint32_t vectors;

  /// A window that holds all of the k best.
  [[nodiscard]] __device__ Window<Rank> bounds(std::uint32_t k) const {
    Extremes<Rank> extremes;
    for_each([&](const Vector<Rank>& vector) {
      for (const Rank rank : vector.items) {
        extremes.add(rank);
      }
    });
    return extremes.template window<Team>(k, min(Team::size(), vectors));
  }

  __device__ void settle(Window<Rank>& window, Bins* histogram, Crossing& crossing) const {
    window.template settle<Team>(histogram, crossing, [&](int shift) {
      for_each([&](const Vector<Rank>& vector) {
        if (window.holds_any(vector.items)) {
          window.template count<Team>(vector.items, shift, histogram);
        }
      });
    });
  }

  /// Lists the positions that a settled window takes, in ascending order.
  __device__ void list(const Window<Rank>& window, std::uint32_t* positions) const {
    // Each member marks neighbouring vectors, in an order that avoids bank conflicts.
    const unsigned share = 1U << max(__clz(Team::size() - 1) - __clz(vectors - 1), 0);
    const unsigned first = Team::member() * share;
    Marks marks;
#pragma unroll 2
    for (unsigned step = 0; step < share; ++step) {
      const unsigned own = (step ^ (first / 8)) & (share - 1);
      const Vector<Rank> vector = ranks[min(first + own, vectors - 1)];
      // A shift past the word leaves nothing.
      marks.add(Marks::of(window, vector.items), first + own < vectors ? own * width : 32);
    }
    list_taken<Team>(window, marks, share * width, first * width, positions);
  }

 private:
  template <class Visit>
  __device__ void for_each(Visit visit) const {
#pragma unroll 1
    for (unsigned i = Team::member(); i < vectors; i += Team::size()) {
      const Vector<Rank> vector = ranks[i];
      visit(vector);
    }
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
