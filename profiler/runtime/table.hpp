#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "core/key_facts.hpp"
#include "probe/mapped_store.hpp"
#include "profiler/runtime/aliased_sort.hpp"
#include "profiler/runtime/signatures.hpp"

// All that one profiled process records, in a mapped file of its own.

namespace cubscope {

using Nanoseconds = std::uint64_t;

/// Of users' input, in all, by one process.
constexpr std::size_t max_copied_bytes = std::size_t{1} << 30;

struct Span {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;

  [[nodiscard]] bool empty() const { return least > most; }

  void add(Span other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
};

/// A copy of one call's input, in files beside the table.
struct CopiedInput {
  enum class State : std::uint8_t { none, saved, too_large, no_memory, unreadable };

  State state = State::none;
  std::uint64_t size = 0;   ///< The call's items, or its segments.
  std::uint64_t items = 0;  ///< Once it is saved.
  std::uint64_t made_at_call = 0;
  std::uint64_t row_length = 0;  ///< These two are 0 if it has none.
  std::uint64_t k = 0;

  [[nodiscard]] std::uint64_t row_keys() const { return row_length != 0 ? row_length : items; }
};

/// What was done from one call stack: the calls that start with one kernel, or the host's waits.
struct StackRecord {
  struct Kernel {
    StoredText name;
    std::uint64_t launches = 0;
    Nanoseconds time = 0;
  };

  StoredStack stack;
  StoredText python_stack;
  StoredText api;
  Algorithm algorithm = Algorithm::other;
  OperandTypes types;
  /// They start with a kernel that is not known, which may be a step of the call before them.
  bool may_be_steps = false;
  std::optional<std::uint32_t> steps_of;  ///< That call's record, if its kernels then went on.
  bool has_unknown_kernel = false;        ///< So some of their arguments were not seen.

  std::uint64_t made_calls = 0;  ///< By the host, where a capture counts once.
  std::uint64_t calls = 0;
  std::uint64_t graph_calls = 0;  ///< Those that were replays of a graph.
  std::uint64_t timed_calls = 0;
  /// By the `std::bit_width` of the call's items, or of its segments.
  std::array<Nanoseconds, 65> time_by_size{};
  std::array<Kernel, 13> kernels{};
  std::uint64_t allocating_calls = 0;  ///< Whose scratch was allocated before, and freed after.
  Nanoseconds allocating = 0;
  Nanoseconds waiting = 0;
  bool allocates_in_stream = false;  ///< With `cudaMallocAsync`.

  Span counts;
  Span segments;
  Span rows;
  Span row_lengths;
  Span ks;
  /// If each call sorts one row of a tensor: how many the latest tensor has had. `rows` has those
  /// of the others.
  std::uint64_t latest_rows = 0;
  std::uint64_t timed_items = 0;
  Span bits;                       ///< The least `begin_bit` and the largest `end_bit`.
  std::uint64_t sorted_bits = 0;   ///< Summed over the `made_calls`.
  Span buffers;                    ///< Of the `Buffers` of the sorts whose launches show them.
  bool has_initial_value = false;  ///< Some sum started from another value than 0.
  AliasedSort aliased;

  std::uint64_t surveyed_calls = 0;
  KeyFacts keys;
  std::array<CopiedInput, 4> copies;  ///< Of calls that differ in shape; unused ones have no size.
};

struct ProfileTable {
  static constexpr std::size_t max_records = 2048;

  StoredText failure;      ///< Why this process could not be watched.
  bool has_ended = false;  ///< In order, with every time that CUPTI had.
  std::uint32_t device = 0;
  StoredText interpreter;  ///< As in `PythonStacks`.
  StoredText unknown_python;
  Nanoseconds kernel_time = 0;  ///< Of all the program's kernels.
  std::uint64_t timed_kernels = 0;
  std::uint64_t awaited_launches = 0;  ///< Of CUB and Thrust, that have no time yet.
  std::uint64_t unrecorded_calls = 0;  ///< From stacks that found no room.
  /// By their short names.
  std::array<StackRecord::Kernel, 256> other_kernels;

  std::uint32_t record_count = 0;
  std::array<StackRecord, max_records> records;
  SharedStrings<4 << 20> strings;
};

/// A table in a file. All that is unused is zero. These throw `std::system_error`.
class TableFile {
 public:
  static constexpr const char* extension = ".table";

  static TableFile create_in(const std::filesystem::path& folder);
  explicit TableFile(std::filesystem::path path);

  [[nodiscard]] ProfileTable& table() const { return mapping_.as<ProfileTable>(); }

  /// Where the keys of a record's copy go: raw, and packed if they are in segments.
  [[nodiscard]] std::filesystem::path keys_path(const StackRecord& record, std::size_t copy) const;
  /// The segments' lengths, as raw u64.
  [[nodiscard]] std::filesystem::path lengths_path(const StackRecord& record,
                                                   std::size_t copy) const;

 private:
  std::filesystem::path path_;
  Mapping mapping_;
};

/// How `cubscope profile` tells a process what to do.
namespace variables {
constexpr const char* profile_folder = "CUBSCOPE_PROFILE_FOLDER";
constexpr const char* profile_surveys = "CUBSCOPE_PROFILE_SURVEYS";
constexpr const char* profile_copies = "CUBSCOPE_PROFILE_COPIES";
/// For developers: a file that gets a line for each launch and time, as in `tests/profiler/`.
constexpr const char* profile_trace = "CUBSCOPE_PROFILE_TRACE";
}  // namespace variables

}  // namespace cubscope
