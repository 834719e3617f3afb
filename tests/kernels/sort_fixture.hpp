#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

#include "gpu/guarded_buffer.hpp"
#include "tests/kernels/patterns.hpp"
#include "tests/kernels/sort_call.hpp"
#include "tests/support/on_both.hpp"

namespace cubscope {

/// Holds a sort's outputs against those of `std::stable_sort`, byte for byte.
class SortFixture : public OnBoth {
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
    bool keeps_input = true;
  };

  std::size_t below(std::size_t limit) { return random() % limit; }

  /// From 1 to `limit`, with each order of magnitude as likely.
  std::size_t any_size(std::size_t limit) {
    const double exponent = std::uniform_real_distribution()(random);
    return std::min(limit, static_cast<std::size_t>(std::pow(limit + 1, exponent)));
  }

  SortTypes any_types() { return sort_types.at(below(sort_types.size())); }
  Pattern any_pattern() { return static_cast<Pattern>(below(pattern_count)); }

  /// With a direction and alignments by chance.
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
    call.values_in = values_in.data();
    call.values_out = sorted_values.data();
    with_scratch([&](void* scratch, std::size_t& bytes) { return launch(call, scratch, bytes); });

    expect_same("keys", sorted_keys.read(), gathered(keys, sources));
    expect_same("values", sorted_values.read(), gathered(values, sources));
    if (trial.keeps_input && !trial.keys_in_place) {
      expect_same("input keys", keys_in.read(), keys);
    }
    if (trial.keeps_input && !trial.values_in_place) {
      expect_same("input values", values_in.read(), values);
    }
  }

  /// Scratch is at an odd address and holds junk, except that initcheck must see it unwritten.
  void with_scratch(const std::function<cudaError_t(void*, std::size_t&)>& call) {
    std::size_t bytes = 0;
    ASSERT_EQ(call(nullptr, bytes), cudaSuccess);
    const GuardedBuffer scratch(executor(), "scratch", KeyType::u8, bytes + 1);
    if (below(2) == 0) {
      executor().fill(scratch.array().data, below(2) == 0 ? 0xFF : 3, bytes + 1);
    }
    ASSERT_EQ(call(scratch.array().as<char>() + 1, bytes), cudaSuccess);
    EXPECT_THAT(scratch.check_guards(), IsEmpty());
  }

  Random random{17};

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

  static Bytes gathered(const Bytes& items, const std::vector<std::size_t>& sources) {
    const std::size_t size = items.size() / sources.size();
    Bytes result(items.size(), gap);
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
