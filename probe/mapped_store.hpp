#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "probe/call_stacks.hpp"

// The memory in which a user's program records for the command: the checker's ledger, and the
// profiler's table. It is a mapped file of a fixed size, so a crash loses nothing in it, and a long
// run takes no more memory than a short one. All zeros is an empty store. Several processes may add
// at once, and none takes a lock or waits for another, since any of them may die at any point.

namespace cubscope {

using SharedCounter = std::atomic<std::uint64_t>;
static_assert(SharedCounter::is_always_lock_free, "only lock-free atomics work across processes");

/// Its constructors throw `std::system_error`.
class Mapping {
 public:
  /// Zeros, for this process alone.
  explicit Mapping(std::size_t bytes);
  /// Shares a file that has that size, or is empty and then gets all its room on the disk.
  Mapping(const std::filesystem::path& path, std::size_t bytes);

  template <class T>
  [[nodiscard]] T& as() const {
    return *static_cast<T*>(memory_.get());
  }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(void* memory) const;
  };

  void map(int flags, int descriptor);

  std::unique_ptr<void, Unmap> memory_;
};

/// A hash table that only grows, and takes equal hashes for equal keys.
template <class Slot, std::size_t capacity>
class SharedTable {
 public:
  struct Found {
    Slot* slot;  ///< Null if the table is full. Unless it is new, `fill` may still be at work.
    bool is_new;
  };

  template <class Fill>
  Found find_or_add(std::uint64_t hash, Fill fill) {
    const std::uint64_t key = hash | 1;
    for (std::size_t step = 0; step < capacity; ++step) {
      const std::size_t index = ((hash >> 1) + step) % capacity;
      std::uint64_t owner = keys_[index];
      if (owner == 0 && keys_[index].compare_exchange_strong(owner, key)) {
        fill(slots_[index]);
        published_[size_++] = index + 1;
        return {&slots_[index], true};
      }
      if (owner == key) {
        return {&slots_[index], false};
      }
    }
    return {nullptr, false};
  }

  /// Those that are filled, in the order in which they were.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const SharedCounter& number : published_) {
      if (const std::uint64_t index = number - 1; index < capacity) {
        visit(slots_[index]);
      }
    }
  }

 private:
  SharedCounter size_;
  std::array<SharedCounter, capacity> keys_;
  std::array<SharedCounter, capacity> published_;
  std::array<Slot, capacity> slots_;
};

// Where a string or a stack lies in its store. Zero is the empty one.

struct StoredText {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  bool operator==(const StoredText&) const = default;
  [[nodiscard]] bool empty() const { return size == 0; }
};

struct StoredStack {
  StoredText frames;
};

/// Strings and call stacks, in `capacity` bytes. Each is kept once, unless two threads bring it at
/// the same moment. What finds no room is stored as empty.
template <std::size_t capacity>
class SharedStrings {
 public:
  /// Longer text is cut.
  static constexpr std::size_t longest = 4096;

  StoredText add(std::string_view text) {
    text = text.substr(0, longest);
    const auto fill = [&](std::atomic<StoredText>& slot) { slot = append(text); };
    const auto [slot, is_new] = index_.find_or_add(std::hash<std::string_view>{}(text), fill);
    const StoredText known = slot != nullptr ? slot->load() : StoredText{};
    return is_new || !known.empty() ? known : append(text);
  }

  StoredStack add(const CallStack& stack) {
    std::vector<Frame> frames;
    frames.reserve(stack.size());
    for (const ModuleAddress& frame : stack) {
      frames.push_back({add(frame.module), frame.offset});
    }
    return {add({reinterpret_cast<const char*>(frames.data()), frames.size() * sizeof(Frame)})};
  }

  /// The program may have written anything anywhere, so the place is not trusted.
  [[nodiscard]] std::string_view operator[](StoredText text) const {
    return std::size_t{text.offset} + text.size <= capacity
               ? std::string_view(bytes_.data() + text.offset, text.size)
               : std::string_view();
  }

  [[nodiscard]] CallStack operator[](StoredStack stored) const {
    CallStack stack;
    for (std::string_view bytes = (*this)[stored.frames]; bytes.size() >= sizeof(Frame);
         bytes.remove_prefix(sizeof(Frame))) {
      Frame frame;
      bytes.copy(reinterpret_cast<char*>(&frame), sizeof(Frame));
      stack.push_back({std::string((*this)[frame.module]), frame.offset});
    }
    return stack;
  }

 private:
  struct Frame {
    StoredText module;
    std::uintptr_t offset = 0;
  };
  static_assert(max_stack_frames * sizeof(Frame) <= longest);
  static_assert(std::atomic<StoredText>::is_always_lock_free);

  StoredText append(std::string_view text) {
    const std::uint64_t offset = used_.fetch_add(text.size());
    if (text.empty() || offset + text.size() > capacity) {
      return {};
    }
    text.copy(&bytes_[offset], text.size());
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(text.size())};
  }

  SharedCounter used_;
  SharedTable<std::atomic<StoredText>, capacity / 512> index_;
  std::array<char, capacity> bytes_;
};

}  // namespace cubscope
