#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "tests/kernels/kernel_fixture.hpp"
#include "tests/kernels/sort_call.hpp"

namespace cubscope {

/// Holds a sort's outputs against those of `std::stable_sort`, byte for byte.
class SortFixture : public KernelFixture {
 protected:
  using Bytes = std::vector<std::uint8_t>;
  using Launch = std::function<cudaError_t(const SortCall&, void*, std::size_t&)>;

  struct Range {
    std::int64_t begin;
    std::int64_t end;
  };

  struct Trial {
    SortTypes types;
    std::size_t n;
    Pattern pattern;
    std::vector<Range> segments;
    bool keys_in_place = false;
    bool values_in_place = false;
    bool values_are_columns = false;
    /// The result is in the inputs, and the outputs may be overwritten within the segments.
    bool double_buffered = false;
  };

  SortTypes any_types() { return sort_types()[below(sort_types().size())]; }

  /// With a direction, alignments and `cub::NullType` for no values by chance.
  void expect_sorted(const Trial& trial, const Launch& launch) {
    const std::size_t key_bytes = byte_width(trial.types.key);
    const std::size_t value_bytes = trial.types.value_bytes;
    SortCall call{trial.types, static_cast<std::int64_t>(trial.n), below(2) == 0};
    SCOPED_TRACE(concat(name_of(trial.types.key), " values ", value_bytes, " n ", trial.n,
                        " segments ", trial.segments.size(), " pattern ",
                        static_cast<int>(trial.pattern), " descending ", call.descending));
    const std::vector<std::uint64_t> raws =
        make_row(trial.pattern, trial.types.key, trial.n, any_size(trial.n), random);
    Bytes keys(trial.n * key_bytes);
    for (std::size_t i = 0; i < trial.n; ++i) {
      std::memcpy(&keys[i * key_bytes], &raws[i], key_bytes);
    }
    const Bytes values = values_for(trial);
    const std::vector<std::size_t> sources = stable_order(trial, raws, call.descending);

    const OnDevice keys_in(keys, below(4) * key_bytes);
    const OnDevice keys_out(Bytes(keys.size(), gap), below(4) * key_bytes);
    const OnDevice values_in(values, below(4) * value_bytes);
    const OnDevice values_out(Bytes(values.size(), gap), below(4) * value_bytes);
    const OnDevice& sorted_keys = trial.keys_in_place ? keys_in : keys_out;
    const OnDevice& sorted_values = trial.values_in_place ? values_in : values_out;
    call.keys_in = keys_in.data();
    call.keys_out = sorted_keys.data();
    call.values_in = value_bytes == 0 ? nullptr : values_in.data();
    call.values_out = value_bytes == 0 ? nullptr : sorted_values.data();
    call.has_null_values = below(2) == 0;
    with_scratch([&](void* scratch, std::size_t& bytes) { return launch(call, scratch, bytes); });

    if (trial.double_buffered) {
      expect_same("keys", keys_in.read(), gathered(keys, sources, keys));
      expect_same("values", values_in.read(), gathered(values, sources, values));
      return;
    }
    expect_same("keys", sorted_keys.read(), gathered(keys, sources, Bytes(keys.size(), gap)));
    expect_same("values", sorted_values.read(),
                gathered(values, sources, Bytes(values.size(), gap)));
    if (!trial.keys_in_place) {
      expect_same("input keys", keys_in.read(), keys);
    }
    if (!trial.values_in_place) {
      expect_same("input values", values_in.read(), values);
    }
  }

  /// Of u32 pairs, with scratch on each of their four arrays.
  void expect_scratch_kept_apart(std::size_t n, const Launch& launch) {
    const std::size_t bytes_each = 4 * n;
    const SortCall call{{KeyType::u32, 4},
                        static_cast<std::int64_t>(n),
                        false,
                        allocate_with_room(bytes_each),
                        allocate_with_room(bytes_each),
                        allocate_with_room(bytes_each),
                        allocate_with_room(bytes_each)};
    for (void* array : {call.keys_in, call.keys_out, call.values_in, call.values_out}) {
      expect_overlap_refused(
          [&](void* scratch, std::size_t& bytes) { return launch(call, scratch, bytes); }, array,
          bytes_each);
    }
  }

 private:
  static constexpr std::uint8_t gap = 0xA5;
  static constexpr std::size_t in_no_segment = SIZE_MAX;

  class OnDevice {
   public:
    OnDevice(const Bytes& bytes, std::size_t lead)
        : buffer_(executor(), "array", KeyType::u8, lead + bytes.size()), lead_(lead) {
      executor().copy(data(), bytes.data(), bytes.size());
      executor().synchronize();
    }

    [[nodiscard]] std::uint8_t* data() const { return buffer_.array().as<std::uint8_t>() + lead_; }

    [[nodiscard]] Bytes read() const {
      EXPECT_THAT(buffer_.check_guards(), IsEmpty());
      return download<std::uint8_t>({"", KeyType::u8, data(), buffer_.array().size - lead_});
    }

   private:
    GuardedBuffer buffer_;
    std::size_t lead_;
  };

  Bytes values_for(const Trial& trial) {
    const std::size_t size = trial.types.value_bytes;
    Bytes values(trial.n * size);
    std::ranges::generate(values, [word = random()]() mutable {
      word = (word * 6364136223846793005U) + 1;
      return static_cast<std::uint8_t>(word >> 56);
    });
    for (std::size_t i = 0; trial.values_are_columns && i < trial.n; ++i) {
      const std::size_t column = i % (trial.n / trial.segments.size());
      std::memcpy(&values[i * size], &column, size);
    }
    return values;
  }

  static std::vector<std::size_t> stable_order(const Trial& trial, std::vector<std::uint64_t> keys,
                                               bool descending) {
    for (std::uint64_t& key : keys) {
      key = ordered_bits(trial.types.key, key) ^ (descending ? UINT64_MAX : 0);
    }
    std::vector<std::size_t> sources(trial.n, in_no_segment);
    for (const auto [begin, end] : trial.segments) {
      const auto last = sources.begin() + std::max(begin, end);
      std::iota(sources.begin() + begin, last, begin);
      std::stable_sort(sources.begin() + begin, last,
                       [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
    }
    return sources;
  }

  /// `result` keeps what it has outside the segments.
  static Bytes gathered(const Bytes& items, const std::vector<std::size_t>& sources, Bytes result) {
    const std::size_t size = items.size() / sources.size();
    for (std::size_t i = 0; size != 0 && i < sources.size(); ++i) {
      if (sources[i] != in_no_segment) {
        std::memcpy(&result[i * size], &items[sources[i] * size], size);
      }
    }
    return result;
  }

  static void expect_same(const char* name, const Bytes& got, const Bytes& expected) {
    EXPECT_EQ(std::ranges::mismatch(got, expected).in1 - got.begin(), std::ssize(got))
        << "that byte of the " << name << " is wrong";
  }
};

}  // namespace cubscope
