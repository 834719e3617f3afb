#pragma once

#include <cstddef>

#include "core/host_device.hpp"

namespace cubscope::native {

/// A radix sort leaves a run of NaNs at each end of a row, by their signs.
struct NanRuns {
  std::size_t astray;  ///< At the end where none is wanted.
  std::size_t total;
};

template <class Bits>
struct NanOrder {
  static constexpr Bits sign = Bits{1} << ((8 * sizeof(Bits)) - 1);

  Bits infinity;
  bool descending;
  bool nans_first;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool is_nan(Bits key) const {
    return (key & (sign - 1)) > infinity;
  }

  /// None if the NaNs of a sorted row are in place: at the wanted end, and in the input's order,
  /// as those with the same bits are.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE NanRuns runs_to_mend(const Bits* row, std::size_t n) const {
    const std::size_t astray = run_at(row, n, !nans_first);
    const std::size_t placed = run_at(row, n, nans_first);
    const Bits* const run = nans_first ? row : row + n - placed;
    const bool are_alike = placed == 0 || run[0] == run[placed - 1];
    return astray == 0 && are_alike ? NanRuns{} : NanRuns{astray, astray + placed};
  }

 private:
  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::size_t run_at(const Bits* row, std::size_t n,
                                                        bool front) const {
    const auto is_in_run = [&](std::size_t place) {
      const Bits key = row[front ? place : n - 1 - place];
      return is_nan(key) && (key >= sign) == (front != descending);
    };
    std::size_t least = 0;
    for (std::size_t most = is_in_run(0) ? n : 0; least < most;) {
      const std::size_t middle = (least + most) / 2;
      if (is_in_run(middle)) {
        least = middle + 1;
      } else {
        most = middle;
      }
    }
    return least;
  }
};

}  // namespace cubscope::native
