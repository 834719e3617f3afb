#include "profiler/runtime/copy_choice.hpp"

#include <algorithm>
#include <bit>

namespace cubscope {
namespace {

bool has_alternatives(const ObservedCall& call) {
  const StackRecord& record = *call.record;
  const bool has_segments = call.arguments[Argument::segments].has_value();
  if (!record.types.key || call.size() == 0 || (has_segments && !record.types.offset)) {
    return false;
  }
  switch (record.algorithm) {
    case Algorithm::other:
    case Algorithm::reduce:
    case Algorithm::scan:
      return false;
    default:
      return record.algorithm != Algorithm::segmented_reduce || record.types.is_sum;
  }
}

Nanoseconds time_at(const StackRecord& record, std::uint64_t size) {
  return record.time_by_size.at(std::bit_width(size));
}

/// A free place, or that of the copy whose like have taken the least time. The largest stays, or
/// its next call would displace another.
const CopiedInput& most_dispensable(const StackRecord& record) {
  const CopiedInput* largest = &*std::ranges::max_element(record.copies, {}, &CopiedInput::size);
  return *std::ranges::min_element(record.copies, {}, [&](const CopiedInput& one) {
    return std::tuple(one.size != 0, &one == largest, time_at(record, one.size));
  });
}

}  // namespace

Worth worth_of_copying(const ObservedCall& call, std::span<const std::uint64_t> under_way) {
  constexpr std::size_t most_under_way = 6;
  if (!has_alternatives(call) || under_way.size() >= most_under_way) {
    return Worth::no;
  }
  const StackRecord& record = *call.record;
  const auto is_like = [&](std::uint64_t size) { return is_about(size, call.size()); };
  const auto still_serves = [&](const CopiedInput& kept) {
    return is_like(kept.size) && (kept.state != CopiedInput::State::saved ||
                                  kept.made_at_call >= settled_call || record.calls < settled_call);
  };
  if (std::ranges::any_of(under_way, is_like) || std::ranges::any_of(record.copies, still_serves)) {
    // Only a copy shows whether as many segments have other lengths.
    const auto is_soon_after = [&](std::uint64_t first) {
      return record.calls >= first && record.calls < first + record.copies.size();
    };
    return call.arguments[Argument::segments] && (is_soon_after(1) || is_soon_after(settled_call))
               ? Worth::if_cheap
               : Worth::no;
  }
  const CopiedInput& other = most_dispensable(record);
  const bool earns_a_place =
      other.size == 0 || std::ranges::any_of(record.copies, is_like, &CopiedInput::size) ||
      call.size() > std::ranges::max(record.copies, {}, &CopiedInput::size).size ||
      time_at(record, call.size()) > 2 * time_at(record, other.size);
  return earns_a_place ? Worth::yes : Worth::no;
}

std::size_t place_for(const StackRecord& record, const CopiedInput& copy) {
  const auto* const same = std::ranges::find_if(record.copies, [&](const CopiedInput& kept) {
    return kept.state == CopiedInput::State::saved ? has_same_shape(kept, copy)
                                                   : is_about(kept.size, copy.size);
  });
  return static_cast<std::size_t>((same != record.copies.end() ? same : &most_dispensable(record)) -
                                  record.copies.data());
}

}  // namespace cubscope
