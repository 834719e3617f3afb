#pragma once

#include <cstdint>

#include "core/bit_range.hpp"
#include "core/key_bits.hpp"

namespace cubscope {

/// The passes of a large radix sort on sm_90, which takes eight bits in each.
constexpr int radix_passes(BitRange range) { return (range.end - range.begin + 7) / 8; }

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

  /// A descending sort takes a floating zero for -0, whose other bits are all the opposite.
  [[nodiscard]] bool is_for_ascending_only() const {
    return is_float(type_) && has_zero_ && varying_ != 0 && range().end < bit_width(type_);
  }

 private:
  KeyType type_;
  std::uint64_t min_;
  std::uint64_t max_;
  std::uint64_t varying_ = 0;
  bool has_zero_ = false;
};

}  // namespace cubscope
