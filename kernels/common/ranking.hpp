#pragma once

#include <cstdint>
#include <type_traits>

#include "../../core/host_device.hpp"

namespace cubscope::kernels {

/// The kernels see a key as `Bits`, the unsigned integer of its width, and compare its rank. A rank
/// is what CUB calls a twiddled key: an unsigned integer in the keys' order, and not a position.
template <class Bits>
using RankOf = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;

/// Maps keys to ranks, of which the larger is the better. Type and direction are run-time values,
/// so the kernels compile once for each width. The default leaves ranks as they are.
template <class KeyBits>
struct Ranking {
  using Bits = KeyBits;
  using Rank = RankOf<Bits>;

  Rank flip = 0;
  /// Floats have a sign and a magnitude: the worse half is mirrored here, so that -0 meets +0.
  Rank fold = 0;

  static constexpr Ranking of(bool is_float, bool is_signed, bool largest) {
    constexpr Rank sign = Rank{1} << ((8 * sizeof(Bits)) - 1);
    if (is_float) {
      return {largest ? sign : 0, sign};
    }
    const Rank flip = is_signed ? sign : 0;
    return {largest ? flip : static_cast<Bits>(~flip), 0};
  }

  CUBSCOPE_HOST_DEVICE Rank operator()(Bits key) const {
    const Rank flipped = key ^ flip;
    return flipped < fold ? fold - flipped : flipped;
  }

  /// Folds once, not once a key: if all lie in the mirrored half, the least is the best.
  template <unsigned size>
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Rank best_of(const Bits (&keys)[size]) const {
    Rank least = ~Rank{0};
    Rank most = 0;
    for (const Bits key : keys) {
      const Rank flipped = key ^ flip;
      least = flipped < least ? flipped : least;
      most = flipped > most ? flipped : most;
    }
    return most < fold ? fold - least : most;
  }

  /// The one rank that does not tell its key: a float's zero has lost its sign.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool hides_key(Rank rank) const {
    return fold != 0 && rank == fold;
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Bits key_of(Rank rank) const {
    return static_cast<Bits>((rank < fold ? fold - rank : rank) ^ flip);
  }

  /// The key of the highest rank.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Bits best() const { return static_cast<Bits>(~flip); }

  /// Pads the end of a row: it beats no key, and loses every tie by its position.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr Bits worst() const {
    return static_cast<Bits>(flip ^ (fold == 0 ? 0 : fold - 1));
  }
};

/// Floats as `torch.topk` ranks them: -0 is less than +0, and all NaNs are equal and the largest.
/// It has what the top-k uses of `Ranking`, and the same default.
template <class KeyBits>
struct TorchRanking {
  using Bits = KeyBits;
  using Rank = RankOf<Bits>;

  Rank flip = 0;
  Rank fold = 0;
  Rank infinity = ~Rank{0};

  static constexpr TorchRanking of(Bits infinity_bits, bool largest) {
    const auto plain = Ranking<Bits>::of(true, true, largest);
    return {plain.flip, plain.fold, infinity_bits};
  }

  CUBSCOPE_HOST_DEVICE Rank operator()(Bits key) const {
    return (key & ~fold) > infinity ? nan_rank() : mirrored(key ^ flip);
  }

  template <unsigned size>
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Rank best_of(const Bits (&keys)[size]) const {
    Rank best = 0;
    for (const Bits key : keys) {
      const Rank rank = (*this)(key);
      best = rank > best ? rank : best;
    }
    return best;
  }

  /// A NaN has lost its sign and payload.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool hides_key(Rank rank) const { return rank == nan_rank(); }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Bits key_of(Rank rank) const {
    return static_cast<Bits>(mirrored(rank) ^ flip);
  }

  /// Minus infinity, or a NaN.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr Bits worst() const {
    return static_cast<Bits>(flip != 0 ? flip | infinity : fold | (fold - (fold == 0 ? 0 : 1)));
  }

 private:
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Rank nan_rank() const {
    return flip == 0 ? 0 : static_cast<Bits>(~Rank{0});
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Rank mirrored(Rank rank) const {
    return rank < fold ? rank ^ (fold - 1) : rank;
  }
};

}  // namespace cubscope::kernels
