#include "checker/rules/stream_order.hpp"

#include <algorithm>

namespace cubscope {
namespace {

using Clock = std::vector<std::uint64_t>;

std::uint64_t tick_in(const Clock& clock, std::size_t index) {
  return index < clock.size() ? clock[index] : 0;
}

void take_in(Clock& clock, const Clock& other) {
  clock.resize(std::max(clock.size(), other.size()));
  std::ranges::transform(other, clock, clock.begin(), std::ranges::max);
}

}  // namespace

StreamOrder::Stream StreamOrder::identify(cudaStream_t stream) {
  static thread_local const char this_thread = 0;
  if (stream == cudaStreamPerThread) {
    return reinterpret_cast<Stream>(&this_thread);
  }
  return stream == nullptr ? default_stream : reinterpret_cast<Stream>(stream);
}

std::size_t StreamOrder::index_of(Stream stream) {
  const auto [known, is_new] = indices_.try_emplace(stream, timelines_.size());
  if (is_new) {
    timelines_.emplace_back();
  }
  return known->second;
}

Clock& StreamOrder::catch_up(Stream stream) {
  Timeline& own = timelines_[index_of(stream)];
  if (stream == default_stream) {
    for (const Timeline& other : timelines_) {
      if (other.blocks) {
        take_in(own.clock, other.clock);
      }
    }
  } else if (own.blocks) {
    take_in(own.clock, timelines_.front().clock);
  }
  return own.clock;
}

void StreamOrder::created(Stream stream, bool blocking) {
  timelines_[index_of(stream)].blocks = blocking;
}

StreamOrder::Moment StreamOrder::enqueued(Stream stream) {
  const std::size_t index = index_of(stream);
  Clock& clock = catch_up(stream);
  clock.resize(std::max(clock.size(), index + 1));
  return {stream, index, ++clock[index]};
}

void StreamOrder::recorded(Event event, Stream stream) { events_[event] = catch_up(stream); }

void StreamOrder::recorded_after_all(Event event) {
  Clock& clock = events_[event];
  for (const Timeline& timeline : timelines_) {
    take_in(clock, timeline.clock);
  }
}

void StreamOrder::awaited(Stream stream, Event event) {
  Clock& clock = catch_up(stream);
  if (const auto known = events_.find(event); known != events_.end()) {
    take_in(clock, known->second);
  }
}

void StreamOrder::forget(Event event) { events_.erase(event); }

void StreamOrder::finished(Stream stream) { take_in(host_, catch_up(stream)); }

void StreamOrder::finished(Event event) {
  if (const auto known = events_.find(event); known != events_.end()) {
    take_in(host_, known->second);
  }
}

void StreamOrder::finished_all() {
  for (const Timeline& timeline : timelines_) {
    take_in(host_, timeline.clock);
  }
}

bool StreamOrder::is_over(Moment moment) const {
  return tick_in(host_, moment.index) >= moment.tick;
}

bool StreamOrder::all_is_over() const {
  for (std::size_t index = 0; index < timelines_.size(); ++index) {
    if (tick_in(host_, index) < tick_in(timelines_[index].clock, index)) {
      return false;
    }
  }
  return true;
}

bool StreamOrder::precedes(Moment earlier, Moment later) const {
  return is_over(earlier) || tick_in(timelines_[later.index].clock, earlier.index) >= earlier.tick;
}

}  // namespace cubscope
