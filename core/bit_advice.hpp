#pragma once

#include <cstdint>

#include "bit_range.hpp"
#include "key_bits.hpp"

namespace cubscope {

/// The passes of a large radix sort on sm_90, which takes eight bits in each.
constexpr int radix_passes(BitRange range) { return (range.end - range.begin + 7) / 8; }

/// The bits on which a sort orders keys as it would on all. `varying` are those of `ordered_bits`
/// in which the keys differ. A descending sort takes a floating zero for -0, whose bits are all the
/// opposite, so it then needs every one.
constexpr std::uint64_t needed_bits(KeyType type, std::uint64_t varying, bool has_zero,
                                    bool descending) {
  return descending && is_float(type) && has_zero && varying != 0 ? low_bits(bit_width(type))
                                                                  : varying;
}

/// Which bits a radix sort must look at, to order some keys as it would on all bits.
class BitAdvice {
 public:
  /// Of one key. All keys are raw bits.
  BitAdvice(KeyType type, std::uint64_t key) : type_(type), min_(key), max_(key) { add(key); }

  /// Of every key from `min` to `max`.
  static BitAdvice between(KeyType type, std::uint64_t min, std::uint64_t max) {
    BitAdvice advice(type, min);
    advice.add(max);
    advice.varying_ = low_bits(advice.range().end);
    advice.has_zero_ = ordered_bits(type, min) <= ordered_bits(type, 0) &&
                       ordered_bits(type, 0) <= ordered_bits(type, max);
    return advice;
  }

  void add(std::uint64_t key) {
    const std::uint64_t ordered = ordered_bits(type_, key);
    // Any earlier key would do to compare with.
    varying_ |= ordered ^ ordered_bits(type_, min_);
    min_ = ordered < ordered_bits(type_, min_) ? key : min_;
    max_ = ordered > ordered_bits(type_, max_) ? key : max_;
    has_zero_ |= ordered == ordered_bits(type_, 0);
  }

  [[nodiscard]] KeyType type() const { return type_; }
  [[nodiscard]] std::uint64_t min() const { return min_; }
  [[nodiscard]] std::uint64_t max() const { return max_; }
  [[nodiscard]] BitRange range() const { return tight_range(varying_); }

  [[nodiscard]] bool is_for_ascending_only() const {
    return (needed_bits(type_, varying_, has_zero_, true) & ~range().mask()) != 0;
  }

 private:
  KeyType type_;
  std::uint64_t min_;
  std::uint64_t max_;
  std::uint64_t varying_ = 0;
  bool has_zero_ = false;
};

}  // namespace cubscope
