#pragma once

#include <cstdint>
#include <cuda/std/bit>

#include "../common/architectures.hpp"
#include "../common/hints.cuh"

// Maps from ranks to bins, for bin_sort.cuh. A higher rank never has a lower bin. Bin 0 stays
// empty, so that each bin starts where the one before it ends.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// Bins of equal width.
template <class Rank>
class LinearBins {
 public:
  /// Fewer than 2^16 bins, for the ranks from `least` to `most`.
  __device__ LinearBins(Rank least, Rank most, unsigned size) : size_(size) {
    const int shift = cuda::std::countl_zero((most - least) | 1);
    factor_ = sizeof(Rank) == 4 ? optimization_barrier(1U << shift) : shift;
    offset_ = -(sizeof(Rank) == 4 ? least << shift : least);
    scale_ = ((size - 1) << 16) / ((max(leading(most), 1U << 31) >> 16) + 1);
  }

  [[nodiscard]] __device__ unsigned size() const { return size_; }

  /// The same map. With this one the compiler would keep each key's bin from its last use, and
  /// spill.
  [[nodiscard]] __device__ LinearBins apart() const {
    LinearBins copy = *this;
    copy.offset_ = optimization_barrier(offset_);
    return copy;
  }

  __device__ unsigned operator()(Rank rank) const { return __umulhi(leading(rank), scale_) + 1; }

  /// The bin, above 32 bits that say where in it the rank lies.
  [[nodiscard]] __device__ std::uint64_t with_fraction(Rank rank) const {
    return (std::uint64_t{leading(rank)} * scale_) + (std::uint64_t{1} << 32);
  }

 private:
  /// The rank's distance from the least, scaled so that the greatest has its top bit set.
  [[nodiscard]] __device__ std::uint32_t leading(Rank rank) const {
    if constexpr (sizeof(Rank) == 4) {
      return (rank * factor_) + offset_;
    } else {
      return static_cast<std::uint32_t>(((rank + offset_) << factor_) >> 32);
    }
  }

  Rank offset_;
  unsigned factor_;  ///< For 64 bits, its logarithm.
  unsigned size_;
  unsigned scale_;
};

/// Histogram equalization: each four linear bins get a share of these that goes by their count. It
/// spreads floats, most of which have a few exponents, and keys of several fields.
template <class Rank>
class EqualizedBins {
 public:
  /// `table` has an `entry_for` each four linear bins.
  __device__ EqualizedBins(const LinearBins<Rank>& linear, const unsigned* table)
      : linear_(linear), table_(table) {}

  [[nodiscard]] __device__ unsigned size() const { return linear_.size() / 4 * 3; }

  [[nodiscard]] __device__ EqualizedBins apart() const { return {linear_.apart(), table_}; }

  [[nodiscard]] __device__ unsigned scale_for(unsigned keys) const {
    return ((size() - 2) << 16) / max(keys, 1U);
  }

  /// For those with the keys from `begin` to `end` in the order: their first bin, above their
  /// count.
  __device__ static unsigned entry_for(unsigned begin, unsigned end, unsigned scale) {
    const unsigned first = (begin * scale) >> 16;
    return ((first + 1) << 16) | (((end * scale) >> 16) - first);
  }

  __device__ unsigned operator()(Rank rank) const {
    const std::uint64_t place = linear_.with_fraction(rank) >> 2;
    const unsigned entry = table_[place >> 32];
    return (entry >> 16) + __umulhi(static_cast<std::uint32_t>(place), entry & 0xFFFF);
  }

 private:
  LinearBins<Rank> linear_;
  const unsigned* table_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
