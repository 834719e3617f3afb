#include "bench/run/smaller_keys.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace cubscope {
namespace {

enum class Cut : std::uint8_t { rows, places };

class Search {
 public:
  Search(KeyList keys, const std::function<bool(const KeyList&)>& still_fails)
      : best_(std::move(keys)), still_fails_(still_fails) {}

  KeyList run() && {
    for (const Cut cut : {Cut::rows, Cut::places}) {
      cut_ = cut;
      drop_ends();
      drop_from_within();
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] std::size_t length() const {
    return cut_ == Cut::rows ? best_.rows : best_.size() / best_.rows;
  }

  /// A fault that needs only some size, or some few keys, is found in logarithmic time.
  void drop_ends() {
    for (std::size_t count = length() / 2; count != 0;) {
      if (count >= length() || !(try_without(length() - count, count) || try_without(0, count))) {
        count /= 2;
      }
    }
  }

  void drop_from_within() {
    int tries_left = 1000;
    for (std::size_t count = length() / 2; count != 0; count /= 2) {
      for (std::size_t first = 0;
           first + count <= length() && count < length() && tries_left-- > 0;) {
        first += try_without(first, count) ? 0 : count;
      }
    }
  }

  bool try_without(std::size_t first, std::size_t count) {
    const std::size_t lines = cut_ == Cut::rows ? 1 : best_.rows;
    const std::size_t line_bytes = best_.bytes.size() / lines;
    const std::size_t unit = line_bytes / length();
    KeyList smaller(best_.type, best_.size() / length() * (length() - count));
    smaller.rows = best_.rows - (cut_ == Cut::rows ? count : 0);
    std::uint8_t* out = smaller.bytes.data();
    for (std::size_t line = 0; line < lines; ++line) {
      const std::uint8_t* in = best_.bytes.data() + (line * line_bytes);
      out = std::copy(in, in + (first * unit), out);
      out = std::copy(in + ((first + count) * unit), in + line_bytes, out);
    }
    const bool fails = still_fails_(smaller);
    if (fails) {
      best_ = std::move(smaller);
    }
    return fails;
  }

  KeyList best_;
  const std::function<bool(const KeyList&)>& still_fails_;
  Cut cut_ = Cut::rows;
};

}  // namespace

KeyList find_smaller_keys(KeyList keys, const std::function<bool(const KeyList&)>& still_fails) {
  return Search(std::move(keys), still_fails).run();
}

}  // namespace cubscope
