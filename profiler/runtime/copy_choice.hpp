#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "profiler/runtime/observed_call.hpp"

// Which calls of a stack are copied, and which copies are kept: up to four that differ in shape.

namespace cubscope {

/// Within a factor of two.
constexpr bool is_about(std::uint64_t first, std::uint64_t second) {
  return first / 2 < second && second / 2 < first;
}

inline bool has_same_shape(const CopiedInput& first, const CopiedInput& second) {
  return is_about(first.size, second.size) && is_about(first.items, second.items);
}

/// A program's first calls often have data unlike those from this one on.
constexpr std::uint64_t settled_call = 8;

/// `if_cheap`: it may well have the shape of one that is copied already.
enum class Worth : std::uint8_t { no, if_cheap, yes };

/// `under_way` are the sizes of the stack's copies that are not saved yet.
Worth worth_of_copying(const ObservedCall& call, std::span<const std::uint64_t> under_way);

/// Which of the record's `copies` gives way to this one.
std::size_t place_for(const StackRecord& record, const CopiedInput& copy);

}  // namespace cubscope
