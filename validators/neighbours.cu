#include <utility>

#include "validators/differences.cuh"
#include "validators/neighbours.hpp"

// Finds an overrun by comparing all the other arrays of one allocation with an earlier copy.

namespace cubscope {
namespace {

std::size_t room_for(Array array) {
  return (array.bytes() + Memory::alignment - 1) / Memory::alignment * Memory::alignment;
}

std::size_t room_for(const std::vector<Array>& arrays) {
  std::size_t bytes = 0;
  for (const Array array : arrays) {
    bytes += room_for(array);
  }
  return bytes;
}

}  // namespace

Neighbours::Neighbours(Executor executor, std::vector<Array> arrays)
    : executor_(executor),
      arrays_(std::move(arrays)),
      bytes_(room_for(arrays_)),
      memory_(executor, bytes_),
      before_(executor, bytes_) {
  constexpr std::uint8_t filling = 0xA5;
  executor.fill(memory_.as(), filling, bytes_);
  auto* next = memory_.as();
  for (Array& array : arrays_) {
    array.data = std::exchange(next, next + room_for(array));
  }
}

void Neighbours::remember() { executor_.copy(before_.as(), memory_.as(), bytes_); }

Findings Neighbours::check_only_changed(std::size_t written) const {
  const Array culprit = arrays_.at(written);
  Findings findings;
  for (const Array victim : arrays_) {
    Array before = victim;
    before.data = before_.as() + (victim.as<std::uint8_t>() - memory_.as());
    const Hits changes =
        victim.data == culprit.data ? Hits{} : differences(executor_, victim, before);
    if (!changes.any()) {
      continue;
    }
    const auto index_in_culprit = [&](std::size_t i) {
      const std::uint8_t* address = victim.as<std::uint8_t>() + (i * byte_width(victim.type));
      return (address - culprit.as<std::uint8_t>()) /
             static_cast<std::ptrdiff_t>(byte_width(culprit.type));
    };
    findings.push_back(make_finding(
        Rule::out_of_bounds,
        concat(culprit.name, " (", culprit.size, " items) was overrun at indices ",
               index_in_culprit(changes.first), " to ", index_in_culprit(changes.last),
               ", which changed ", changes.count, " items of ", victim.name, ": ",
               describe_element(executor_, victim, changes.first), " was ",
               fetch_text(executor_, before, changes.first), '.'),
        concat("keep indices into ", culprit.name, " within [0, ", culprit.size, ").")));
  }
  return findings;
}

}  // namespace cubscope
