#include "profiler/sites/copy_weights.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "profiler/runtime/copy_choice.hpp"

namespace cubscope {

std::vector<WeighedCopy> weigh_copies(const ObservedSite& observed) {
  std::vector<const SavedCopy*> all;
  for (const SavedCopy& copy : observed.copies) {
    // Of a long run, the first calls are too few to count.
    const auto is_later = [&](const SavedCopy& other) {
      return other.state == CopiedInput::State::saved && other.made_at_call >= settled_call &&
             is_about(other.size, copy.size);
    };
    if (copy.made_at_call >= settled_call || observed.total.calls < 4 * settled_call ||
        std::ranges::none_of(observed.copies, is_later)) {
      all.push_back(&copy);
    }
  }
  std::ranges::stable_sort(all, std::greater(), [](const SavedCopy* one) {
    return std::pair(one->state == CopiedInput::State::saved, one->made_at_call);
  });
  std::vector<WeighedCopy> distinct;
  for (const SavedCopy* copy : all) {
    const auto like = std::ranges::find_if(
        distinct, [&](const WeighedCopy& other) { return is_about(other.size, copy->size); });
    const auto is_same = [&](const WeighedCopy& other) {
      return has_same_shape(*other.copy, *copy);
    };
    if (like == distinct.end()) {
      distinct.push_back({copy, copy->size});
    } else if (copy->state == CopiedInput::State::saved &&
               std::ranges::none_of(distinct, is_same)) {
      distinct.push_back({copy, like->size});
    }
  }
  for (int width = 0; std::cmp_less(width, observed.total.time_by_size.size()); ++width) {
    const auto distance = [&](const WeighedCopy& one) {
      return std::abs(static_cast<int>(std::bit_width(one.size)) - width);
    };
    const WeighedCopy nearest = std::ranges::min(distinct, {}, distance);
    for (WeighedCopy& one : distinct) {
      if (one.size == nearest.size && distance(one) <= 1) {
        one.time += observed.total.time_by_size.at(static_cast<std::size_t>(width));
      }
    }
  }
  std::ranges::stable_sort(distinct, std::greater(), &WeighedCopy::time);
  return distinct;
}

}  // namespace cubscope
