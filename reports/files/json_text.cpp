#include "reports/files/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

// Parses JSON that anyone may have written, within limits on its nesting and size.

namespace cubscope {
namespace {

/// Of a list of unsigned decimals. Empty if it has none.
std::string least_of(std::string_view list) {
  double least = HUGE_VAL;
  for (const char* at = list.begin(); at < list.end(); ++at) {
    double value = HUGE_VAL;
    at = *at >= '0' ? std::from_chars(at, list.end(), value).ptr : at;
    least = std::min(least, value);
  }
  return least < HUGE_VAL ? fmt::to_string(least) : "";
}

/// One pass that enforces the limits and rewrites what the parser should not see. It leaves all
/// judgement of the syntax to the parser.
class Screen {
 public:
  Screen(std::string_view text, Detail detail) : text_(text), detail_(detail) {}

  std::string run() && {
    while (at_ < text_.size()) {
      step();
    }
    replace(0, "");
    return std::move(screened_);
  }

 private:
  void step() {
    switch (text_[at_]) {
      case '"':
        return pass_string();
      case '{':
      case '[':
        open();
        break;
      case '}':
      case ']':
        members_.resize(std::max<std::size_t>(members_.size() - 1, 1));
        break;
      case ':':
        // Finding a key takes time in proportion to their number.
        if (++members_.back() > max_members) {
          throw std::runtime_error(fmt::format("an object has more than {} keys", max_members));
        }
        break;
      case '\0':
        // The parser would take it for the end.
        throw std::runtime_error("it has a zero byte, so it is not JSON in UTF-8");
      case '-':
      case 'N':
      case 'n':
      case 'I':
      case 'i':
        return pass_word();
      default:
        break;
    }
    ++at_;
  }

  void open() {
    if (members_.size() > max_nesting) {
      throw std::runtime_error(fmt::format("it is nested more than {} deep", max_nesting));
    }
    members_.push_back(0);
  }

  void pass_word() {
    const std::size_t sign = text_[at_] == '-' ? 1 : 0;
    for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
      if (text_.substr(at_ + sign).starts_with(word)) {
        return replace(sign + word.size(), "null");
      }
    }
    ++at_;
  }

  void pass_string() {
    constexpr std::string_view samples = R"("samples": [)";
    if (detail_ != Detail::samples && text_.substr(at_).starts_with(samples)) {
      const std::string_view rest = text_.substr(at_ + samples.size());
      const auto* const end = std::ranges::find_if_not(rest, is_in_plain_list);
      if (end != rest.end() && *end == ']') {
        const std::string_view list(rest.begin(), end);
        return replace(
            samples.size() + list.size() + 1,
            fmt::format("{}{}]", samples, detail_ == Detail::medians ? "" : least_of(list)));
      }
    }
    for (++at_; at_ < text_.size() && text_[at_] != '"';) {
      at_ += text_[at_] == '\\' ? 2U : 1U;
    }
    at_ = std::min(at_ + 1, text_.size());
  }

  /// Whether a list of unsigned decimals may have it. Any other list is left to the parser.
  static constexpr auto is_in_plain_list = [](char character) {
    static constexpr auto table = [] {
      std::array<bool, 256> allowed{};
      for (const char one : std::string_view("0123456789., \t\r\n")) {
        allowed[static_cast<unsigned char>(one)] = true;
      }
      return allowed;
    }();
    return table[static_cast<unsigned char>(character)];
  };

  void replace(std::size_t length, std::string_view replacement) {
    screened_.append(text_.substr(copied_, at_ - copied_)).append(replacement);
    copied_ = at_ += length;
  }

  std::string_view text_;
  Detail detail_;
  std::size_t at_ = 0;
  std::size_t copied_ = 0;
  std::vector<std::size_t> members_{0};  ///< Of the document, and of each open bracket.
  std::string screened_;
};

}  // namespace

Json parse_json(std::string_view text, Detail detail) {
  if (text.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string_view::npos) {
    throw std::runtime_error("it is empty");
  }
  try {
    return Json::parse(Screen(text, detail).run());
  } catch (const Json::exception& error) {
    if (detail != Detail::samples) {
      // Only the whole text gives the right line.
      return parse_json(text, Detail::samples);
    }
    constexpr std::size_t longest = 240;
    const std::string_view message = error.what();
    throw std::runtime_error(fmt::format("it is cut short or is not JSON: {}",
                                         message.substr(message.find("] ") + 2, longest)));
  }
}

}  // namespace cubscope
