#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <vector>

#include "core/finding.hpp"
#include "probe/rules/call.hpp"

namespace cubscope {

/// Follows which streams are ordered after each use of scratch, from the program's own events and
/// waits. It takes no account of what has happened to finish, so the verdict does not depend on
/// timing. Safe to use from several threads.
class StreamOrder {
 public:
  using Stream = std::uintptr_t;
  using Event = const void*;

  static constexpr Stream default_stream = 1;

  /// `cudaStreamPerThread` stands for another stream in each thread.
  static Stream identify(cudaStream_t stream);

  /// A blocking stream is ordered with the default stream. Streams not announced are blocking.
  void created(Stream stream, bool blocking);
  void enqueued(Stream stream);
  void recorded(Event event, Stream stream);
  void awaited(Stream stream, Event event);
  void forget(Event event);
  void finished(Stream stream);
  void finished(Event event);
  void finished_all();
  /// The allocator orders the next user of this allocation after the last.
  void released(std::uintptr_t allocation);
  /// Streams may now be ordered in ways that are not reported here.
  void lose_track() { complete_ = false; }

  [[nodiscard]] bool idle() const { return idle_; }
  /// Whether other work on the default stream could order two uses, and so has to be reported.
  [[nodiscard]] bool needs_all_work() const { return needs_all_work_; }

  /// Rule `temp-storage`: every earlier use of the call's scratch is ordered before this one.
  Findings use_scratch(const Call& call, std::uintptr_t allocation, std::uint64_t capture);

 private:
  struct Use {
    const char* api;
    checked::Site site;
    std::uintptr_t allocation;
    std::uintptr_t begin;
    std::uintptr_t end;
    std::uint64_t capture;
    std::vector<Stream> streams;  ///< Whose next work comes after it; the first is its own.
    std::vector<Event> events;    ///< That come after it.
  };

  [[nodiscard]] bool blocks(Stream stream) const;
  void follow_default_stream(Stream stream);
  [[nodiscard]] Finding explain(const Use& earlier, Stream stream) const;

  template <class Test>
  void drop_uses(Test test) {
    std::erase_if(uses_, test);
    idle_ = uses_.empty();
  }

  std::mutex mutex_;
  std::vector<Use> uses_;
  std::set<Stream> non_blocking_;
  int blocking_created_ = 0;
  std::atomic<bool> idle_ = true;
  std::atomic<bool> complete_ = true;
  std::atomic<bool> needs_all_work_ = false;
};

}  // namespace cubscope
