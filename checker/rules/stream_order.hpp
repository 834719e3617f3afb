#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace cubscope {

/// Which work comes before which, from the program's own events and waits. It takes no account of
/// what has happened to finish, so no verdict depends on timing. It takes no lock.
class StreamOrder {
 public:
  using Stream = std::uintptr_t;
  using Event = const void*;

  static constexpr Stream default_stream = 1;

  /// One piece of work.
  struct Moment {
    Stream stream = 0;
    std::size_t index = 0;  ///< Of the stream, in a clock.
    std::uint64_t tick = 0;
  };

  /// `cudaStreamPerThread` stands for another stream in each thread.
  static Stream identify(cudaStream_t stream);

  /// A blocking stream is ordered with the default stream. Streams not announced are blocking.
  void created(Stream stream, bool blocking);
  Moment enqueued(Stream stream);
  /// Until it is recorded, it orders nothing.
  void created(Event event) { events_[event] = {}; }
  [[nodiscard]] bool knows(Event event) const { return events_.contains(event); }
  void recorded(Event event, Stream stream);
  void recorded_after_all(Event event);
  void awaited(Stream stream, Event event);
  void forget(Event event);
  void finished(Stream stream);
  void finished(Event event);
  void finished_all();

  /// Whether the host has waited for it.
  [[nodiscard]] bool is_over(Moment moment) const;
  [[nodiscard]] bool all_is_over() const;
  /// `later` is the latest work of its stream.
  [[nodiscard]] bool precedes(Moment earlier, Moment later) const;

 private:
  /// For each stream, how much of its work comes before.
  using Clock = std::vector<std::uint64_t>;

  struct Timeline {
    Clock clock;
    bool blocks = true;
  };

  std::size_t index_of(Stream stream);
  /// Brings in what the next work of the stream waits for without being told to.
  Clock& catch_up(Stream stream);

  std::unordered_map<Stream, std::size_t> indices_{{default_stream, 0}};
  std::vector<Timeline> timelines_ = std::vector<Timeline>(1);
  std::unordered_map<Event, Clock> events_;
  Clock host_;
};

}  // namespace cubscope
