#include "probe/rules/stream_order.hpp"

#include <algorithm>

namespace cubscope {
namespace {

/// Keeps the time of each event short in a program that never waits.
constexpr std::size_t most_uses = 64;

template <class T>
bool contains(const std::vector<T>& items, T item) {
  return std::ranges::find(items, item) != items.end();
}

template <class T>
void add_once(std::vector<T>& items, T item) {
  if (!contains(items, item)) {
    items.push_back(item);
  }
}

std::string describe(StreamOrder::Stream stream) {
  return stream == StreamOrder::default_stream ? "the default stream"
                                               : concat("stream 0x", std::hex, stream);
}

}  // namespace

StreamOrder::Stream StreamOrder::identify(cudaStream_t stream) {
  static thread_local const char this_thread = 0;
  if (stream == cudaStreamPerThread) {
    return reinterpret_cast<Stream>(&this_thread);
  }
  return stream == nullptr ? default_stream : reinterpret_cast<Stream>(stream);
}

bool StreamOrder::blocks(Stream stream) const { return !non_blocking_.contains(stream); }

void StreamOrder::follow_default_stream(Stream stream) {
  const auto ordered_with = [&](Stream other) {
    return stream == default_stream ? blocks(other) : other == default_stream && blocks(stream);
  };
  for (Use& use : uses_) {
    if (std::ranges::any_of(use.streams, ordered_with)) {
      add_once(use.streams, stream);
    }
  }
}

void StreamOrder::created(Stream stream, bool blocking) {
  const std::scoped_lock lock(mutex_);
  if (blocking) {
    non_blocking_.erase(stream);
    ++blocking_created_;
  } else {
    non_blocking_.insert(stream);
  }
}

void StreamOrder::enqueued(Stream stream) {
  const std::scoped_lock lock(mutex_);
  follow_default_stream(stream);
}

void StreamOrder::recorded(Event event, Stream stream) {
  const std::scoped_lock lock(mutex_);
  follow_default_stream(stream);
  for (Use& use : uses_) {
    std::erase(use.events, event);
    if (contains(use.streams, stream)) {
      use.events.push_back(event);
    }
  }
}

void StreamOrder::awaited(Stream stream, Event event) {
  const std::scoped_lock lock(mutex_);
  follow_default_stream(stream);
  for (Use& use : uses_) {
    if (contains(use.events, event)) {
      add_once(use.streams, stream);
    }
  }
}

void StreamOrder::forget(Event event) {
  const std::scoped_lock lock(mutex_);
  for (Use& use : uses_) {
    std::erase(use.events, event);
  }
}

void StreamOrder::finished(Stream stream) {
  const std::scoped_lock lock(mutex_);
  follow_default_stream(stream);
  drop_uses([&](const Use& use) { return contains(use.streams, stream); });
}

void StreamOrder::finished(Event event) {
  const std::scoped_lock lock(mutex_);
  drop_uses([&](const Use& use) { return contains(use.events, event); });
}

void StreamOrder::finished_all() {
  const std::scoped_lock lock(mutex_);
  drop_uses([](const Use& /*use*/) { return true; });
}

void StreamOrder::released(std::uintptr_t allocation) {
  const std::scoped_lock lock(mutex_);
  drop_uses([&](const Use& use) { return use.allocation == allocation; });
}

Finding StreamOrder::explain(const Use& earlier, Stream stream) const {
  const std::string shared = concat(
      "d_temp_storage, on ", describe(stream), ", is also the scratch of ", earlier.api, " at ",
      earlier.site.file, ':', earlier.site.line, ", on ", describe(earlier.streams.front()));
  constexpr const char* fix =
      "give each stream scratch of its own, or order the two with an event.";
  return complete_ ? make_warning(Rule::temp_storage, shared + ", and nothing orders the two.", fix)
                   : make_note(Rule::temp_storage,
                               shared + "; whether the two are ordered is unknown.", fix);
}

Findings StreamOrder::use_scratch(const Call& call, std::uintptr_t allocation,
                                  std::uint64_t capture) {
  const Stream stream = identify(call.stream);
  const auto begin = reinterpret_cast<std::uintptr_t>(call.scratch);
  const std::uintptr_t end = begin + *call.scratch_bytes;
  const auto overlaps = [&](const Use& use) { return use.begin < end && begin < use.end; };

  const std::scoped_lock lock(mutex_);
  follow_default_stream(stream);
  Findings findings;
  for (const Use& use : uses_) {
    // When a graph runs is settled only at its launch.
    if (findings.empty() && overlaps(use) && use.capture == capture &&
        !contains(use.streams, stream)) {
      findings.push_back(explain(use, stream));
    }
  }
  drop_uses(overlaps);
  if (uses_.size() == most_uses) {
    uses_.erase(uses_.begin());
  }
  uses_.push_back({call.api, call.site, allocation, begin, end, capture, {stream}, {}});
  idle_ = false;
  if (stream != default_stream && blocks(stream) &&
      (blocking_created_ > 1 || call.stream == cudaStreamPerThread)) {
    needs_all_work_ = true;
  }
  return findings;
}

}  // namespace cubscope
