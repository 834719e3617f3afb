#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "checker/rules/contracts.hpp"
#include "checker/rules/platform.hpp"
#include "checker/rules/stream_order.hpp"
#include "core/finding.hpp"

// Rules `stream` and `temp-storage`: work that shares memory with a checked call, and may write it
// or meets its writes, is ordered with it.

namespace cubscope {

struct Access {
  enum class Kind : std::uint8_t { read, write, either, scratch };

  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  Kind kind = Kind::read;
  const char* parameter = "";   ///< Of a checked call.
  std::uintptr_t previous = 0;  ///< The pointer before this one among a kernel's parameters.
};

/// Safe to use from several threads.
class StreamUses {
 public:
  /// A finding about a checked call, which may be an earlier one.
  struct Race {
    Finding finding;
    const CallStack* stack;
    const char* unknown_since;  ///< If set, it is no finding: the two may be ordered after all.
  };
  using Races = std::vector<Race>;

  explicit StreamUses(Platform& platform) : platform_(platform) {}

  /// Gives the order to `change`, and returns what that does.
  template <class Change>
  auto with_order(const Change& change) {
    const std::scoped_lock lock(mutex_);
    return change(order_);
  }

  /// When a graph runs is settled only at its launch, so a call meets only those of its `capture`.
  Races call(const Call& call, const CallStack& stack, const std::vector<Buffer>& buffers,
             std::uint64_t capture);
  /// A kernel or a copy. `description` lives as long as this does, and tells one kernel from
  /// another.
  Races other_work(StreamOrder::Stream stream, const char* description,
                   std::span<const Access> accesses);

  /// An allocator has handed it out anew, and has ordered its next user after the last.
  void renewed(std::uintptr_t begin, std::size_t bytes);
  /// Streams may now be ordered in ways that are not reported here. The first cause is kept.
  void lose_track(const char* cause) {
    const char* none = nullptr;
    unknown_since_.compare_exchange_strong(none, cause);
  }

 private:
  struct Use {
    Access access;
    StreamOrder::Moment moment;
    const char* what;                  ///< The API, or the description of other work.
    const CallStack* stack = nullptr;  ///< Null for other work.
    checked::SourceLocation site{{}, "", 0};
    std::uint64_t capture = 0;
  };

  Races enter(Use use, std::span<const Access> accesses);
  [[nodiscard]] bool may_be_an_end(const Use& call, const Use& other) const;
  [[nodiscard]] bool works_on_another_part(const Use& call, const Use& other) const;
  [[nodiscard]] std::optional<Race> race_between(const Use& earlier, const Use& later) const;

  Platform& platform_;
  std::mutex mutex_;
  StreamOrder order_;
  std::vector<Use> uses_;
  std::atomic<const char*> unknown_since_ = nullptr;
};

}  // namespace cubscope
