#pragma once

#include <cstdint>
#include <type_traits>

#include "architectures.hpp"
#include "ranking.hpp"

// The kernels are short of registers, and of the integer pipe, which runs comparisons and logic.
// These steer the compiler towards code that needs less of them.

/// Moves the code that depends on it to the kernel's end, since what lies far in is slow to fetch
/// from a cold cache. A function would lose the hint.
#define CUBSCOPE_SELDOM(condition) (__builtin_expect((condition) ? 1 : 0, 0) != 0)

namespace cubscope::kernels {
inline namespace CUBSCOPE_ARCHITECTURES {

/// A 1 that the compiler cannot see through, since all blocks have one dimension. Multiplying by it
/// moves a copy or a sum to the multiply-add pipe, which is otherwise idle.
__device__ inline std::uint32_t unknown_one() { return blockDim.y; }

__device__ __forceinline__ void add_if(bool condition, std::uint32_t& sum, std::uint32_t term) {
  asm("{ .reg .pred holds; setp.ne.u32 holds, %1, 0; @holds add.u32 %0, %0, %2; }"
      : "+r"(sum)
      : "r"(static_cast<unsigned>(condition)), "r"(term));
}

/// Adds 1 if (`high`, `low`) is less than the other two, by one chain of borrows.
__device__ __forceinline__ void add_if_less(std::uint64_t high, std::uint32_t low,
                                            std::uint64_t than_high, std::uint32_t than_low,
                                            std::uint32_t& sum) {
  asm("{ .reg .u32 rest; sub.cc.u32 rest, %1, %2;"
      "  subc.cc.u32 rest, %3, %4; subc.cc.u32 rest, %5, %6;"
      "  subc.u32 rest, 0, 0; sub.u32 %0, %0, rest; }"
      : "+r"(sum)
      : "r"(low), "r"(than_low), "r"(static_cast<std::uint32_t>(high)),
        "r"(static_cast<std::uint32_t>(than_high)), "r"(static_cast<std::uint32_t>(high >> 32)),
        "r"(static_cast<std::uint32_t>(than_high >> 32)));
}

__device__ __forceinline__ void add_if_less(std::uint32_t high, std::uint32_t low,
                                            std::uint32_t than_high, std::uint32_t than_low,
                                            std::uint32_t& sum) {
  add_if(((std::uint64_t{high} << 32) | low) < ((std::uint64_t{than_high} << 32) | than_low), sum,
         1);
}

/// The bit must be clear before.
__device__ __forceinline__ void set_bit_if(bool condition, std::uint32_t& bits, unsigned bit) {
  asm("{ .reg .pred holds; setp.ne.u32 holds, %1, 0; @holds mad.lo.u32 %0, %3, %2, %0; }"
      : "+r"(bits)
      : "r"(static_cast<unsigned>(condition)), "r"(1U << bit), "r"(unknown_one()));
}

/// Leaves `whole - part` in `part`.
__device__ __forceinline__ void subtract_from_if(bool condition, std::uint32_t& part,
                                                 std::uint32_t whole) {
  asm("{ .reg .pred holds; setp.ne.u32 holds, %1, 0; @holds mad.lo.u32 %0, %0, %3, %2; }"
      : "+r"(part)
      : "r"(static_cast<unsigned>(condition)), "r"(whole), "r"(-unknown_one()));
}

__device__ __forceinline__ void copy_if(bool condition, std::uint32_t& to, std::uint32_t from) {
  asm("{ .reg .pred holds; setp.ne.u32 holds, %1, 0; @holds mul.lo.u32 %0, %2, %3; }"
      : "+r"(to)
      : "r"(static_cast<unsigned>(condition)), "r"(from), "r"(unknown_one()));
}

/// `first + second - one`
__device__ __forceinline__ std::uint32_t other_of_two(std::uint32_t one, std::uint32_t first,
                                                      std::uint32_t second) {
  asm("mad.lo.u32 %0, %1, %2, %0; mad.lo.u32 %0, %3, %4, %0;"
      : "+r"(second)
      : "r"(first), "r"(unknown_one()), "r"(one), "r"(-unknown_one()));
  return second;
}

template <class Word>
__device__ __forceinline__ void swap_if(bool condition, Word& first, Word& second) {
  const Word was_first = first;
  first = condition ? second : first;
  second = condition ? was_first : second;
}

/// `ranking(key)` with one instruction of the integer pipe in place of three. In 32 bits each of
/// its flips is a negation or not, and an addition.
template <class AnyRanking, class Bits = typename AnyRanking::Bits>
__device__ __forceinline__ RankOf<Bits> rank_by_multiplying(AnyRanking ranking, Bits key) {
  if constexpr (std::is_same_v<AnyRanking, Ranking<std::uint32_t>>) {
    const std::uint32_t sign = (ranking.flip & 1) != 0 ? ~0U : 1;
    std::uint32_t rank = (key * sign) + ranking.flip;
    subtract_from_if(rank < ranking.fold, rank, ranking.fold);
    return rank;
  } else {
    return ranking(key);
  }
}

/// The value, cut off from how it was worked out: the compiler can neither work it out again at
/// each use, nor reuse what it derived from it earlier.
template <class Value>
__device__ __forceinline__ Value optimization_barrier(Value value) {
  if constexpr (sizeof(Value) == 8) {  // NOLINT(bugprone-branch-clone): the constraints differ.
    asm volatile("" : "+l"(value));
  } else {
    asm volatile("" : "+r"(value));
  }
  return value;
}

template <class Item>
__device__ __forceinline__ Item* optimization_barrier_global(Item* pointer) {
  return static_cast<Item*>(
      __cvta_global_to_generic(optimization_barrier(__cvta_generic_to_global(pointer))));
}

__device__ __forceinline__ std::uint32_t and_of_three(std::uint32_t a, std::uint32_t b,
                                                      std::uint32_t c) {
  asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}

/// Numbers of `bits` each, several to a register. Each is set once.
template <unsigned bits, unsigned size>
class Packed {
 public:
  __device__ __forceinline__ void set(unsigned index, std::uint32_t number) {
    std::uint32_t& word = words_[index / in_word];
    word = optimization_barrier(word + (number << (bits * (index % in_word))));
  }

  __device__ __forceinline__ std::uint32_t operator[](unsigned index) const {
    return (words_[index / in_word] >> (bits * (index % in_word))) & ((1U << bits) - 1);
  }

 private:
  static constexpr unsigned in_word = 32 / bits;

  std::uint32_t words_[(size + in_word - 1) / in_word] = {};
};

/// Starts the item's cache line on its way to L2.
__device__ inline void prefetch(const void* item) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(item)));
}

/// The same for a range, from one thread. It does nothing before Hopper.
__device__ inline void prefetch_bulk([[maybe_unused]] const void* start,
                                     [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
               :
               : "l"(__cvta_generic_to_global(start) / 16 * 16), "r"(bytes / 16 * 16));
#endif
}

/// All of so many items, if they span at most two lines.
template <class Item>
__device__ void prefetch_ends(const Item* items, unsigned count) {
  prefetch(items);
  prefetch(items + count - 1);
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels
