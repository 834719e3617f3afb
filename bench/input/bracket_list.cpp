// Finds a list of numbers in source code or in a printed array: [17, 11] or int k[] = {17, 11};

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <regex>
#include <utility>

#include "bench/input/key_text.hpp"
#include "bench/input/text_keys.hpp"

namespace cubscope {
namespace {

constexpr auto npos = std::string_view::npos;

struct List {
  std::string_view text;  ///< From its first bracket to its last.
  std::string_view lead;  ///< What stands before it in its statement.
  std::deque<std::string_view> values;
  std::size_t inner_lists = 0;

  [[nodiscard]] std::string name() const {
    static const std::regex declared(R"((\w+)["']?\s*(\[\w*\]\s*)*[=:]?\s*([\w.:]+\()?$)");
    std::cmatch match;
    return std::regex_search(lead.begin(), lead.end(), match, declared) ? match.str(1) : "";
  }
};

bool is_any_of(char character, std::string_view set) { return set.find(character) != npos; }

/// The length of the comment that starts here, or 0.
std::size_t length_of_comment(std::string_view rest) {
  if (rest.starts_with("/*")) {
    return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  }
  if (rest.starts_with("//") || rest.starts_with("# ")) {
    return std::min(rest.find_first_of("\r\n"), rest.size());
  }
  return 0;
}

/// Without the suffix of a literal in C.
std::string_view without_suffix(std::string_view token) {
  const bool is_real = token.find_first_of("xX") == npos && token.find_first_of(".eE") != npos;
  const std::string_view bare =
      token.substr(0, token.find_last_not_of(is_real ? "fFlL" : "uUlL") + 1);
  return bare.size() != token.size() && is_number(bare) ? bare : token;
}

/// Reads from the bracket at the start of `rest`, and leaves it where it stopped. Nothing if the
/// brackets hold code, or no number.
std::optional<List> take_list(std::string_view& rest) {
  const std::string_view start = rest;
  List list;
  bool has_number = false;
  bool awaits_value = true;
  for (std::size_t depth = 0; !rest.empty() && !is_any_of(rest[0], ";=:");) {
    std::size_t length = std::max<std::size_t>(length_of_comment(rest), 1);
    if (is_any_of(rest[0], "[{(")) {
      list.inner_lists += ++depth > 1 ? 1 : 0;
    } else if (is_any_of(rest[0], "]})") && --depth == 0) {
      rest.remove_prefix(1);
      list.text = {start.begin(), rest.begin()};
      return has_number ? std::optional(std::move(list)) : std::nullopt;
    } else if (rest[0] == ',' && std::exchange(awaits_value, true)) {
      list.values.push_back(rest.substr(0, 0));
    } else if (length_of_comment(rest) == 0 && !is_any_of(rest[0], "]}), \t\r\n\\")) {
      length = std::min(rest.find_first_of("[]{}(),;=:/ \t\r\n", 1), rest.size());
      const std::string_view value =
          list.values.emplace_back(without_suffix(rest.substr(0, length)));
      has_number = has_number || is_number(value);
      awaits_value = false;
    }
    rest.remove_prefix(length);
  }
  if (rest.empty() && has_number) {
    throw Unreadable(start, "a bracket is not closed");
  }
  return std::nullopt;
}

std::vector<List> find_lists(std::string_view text) {
  constexpr std::ptrdiff_t longest_lead = 200;
  std::vector<List> lists;
  const char* statement = text.data();
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view lead =
        trimmed({rest.begin() - std::min(rest.begin() - statement, longest_lead), rest.begin()});
    // Otherwise a square bracket is a subscript, and a round one a call.
    const bool opens = rest[0] == '{' ||
                       (rest[0] == '(' && (lead.empty() || lead.ends_with('='))) ||
                       (rest[0] == '[' && (lead.empty() || is_any_of(lead.back(), "=(:\r\n")));
    if (!opens) {
      const std::size_t comment = length_of_comment(rest);
      statement = comment != 0 || rest[0] == ';' ? rest.data() + std::max<std::size_t>(comment, 1)
                                                 : statement;
      rest.remove_prefix(std::max<std::size_t>(comment, 1));
    } else if (std::optional<List> list = take_list(rest)) {
      lists.emplace_back(std::move(*list)).lead = lead;
      statement = rest.data();
    }
  }
  return lists;
}

/// Calls `visit` with each line that is not blank.
void for_each_line(std::string_view text, const auto& visit) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (!trimmed(line).empty()) {
      visit(line);
    }
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

bool has_rows_beside(std::string_view text, const std::vector<List>& lists) {
  bool found = false;
  const auto look = [&](std::string_view line) {
    found = found || is_number(trimmed(line.substr(0, line.find_first_of(",;\t ", 1)))) ||
            (length_of_comment(trimmed(line)) == 0 &&
             is_number(trimmed(line.substr(line.find_last_of(",;\t") + 1))));
  };
  const char* begin = text.data();
  for (const List& list : lists) {
    for_each_line({std::exchange(begin, list.text.end()), list.text.begin()}, look);
  }
  for_each_line({begin, text.end()}, look);
  return found;
}

/// Refuses what C reads otherwise than it looks. Returns the type, if it is a floating one.
std::optional<KeyType> check_declaration(const List& list) {
  std::cmatch match;
  const auto lead_has = [&](const char* pattern) {
    return std::regex_search(list.lead.begin(), list.lead.end(), match, std::regex(pattern));
  };
  if (lead_has(R"(\w\s*\[(\d{1,9})\]\s*=?$)") && std::stoul(match[1]) > list.values.size()) {
    throw Unreadable(list.text, fmt::format("the array has {} keys, but only {} are written; write "
                                            "the zeros, or leave out its size",
                                            match.str(1), list.values.size()));
  }
  for (const std::string_view value : list.values) {
    if (list.text[0] == '{' && value.size() > 2 && value[0] == '0' &&
        value.find_first_not_of("0123456789") == npos) {
      throw Unreadable(
          value, quote(value) + " is octal in C, and decimal elsewhere; write it without the 0");
    }
  }
  if (lead_has(R"(\b(float|double)\b[^\r\n]*$)")) {
    return match[1] == "float" ? KeyType::f32 : KeyType::f64;
  }
  return std::nullopt;
}

void skip_lines_without_values(std::string_view text, TextValues& found) {
  auto value = found.values.begin();
  for_each_line(text, [&](std::string_view line) {
    const auto first = value;
    for (; value != found.values.end() && value->begin() < line.end(); ++value) {
    }
    if (value == first) {
      found.skipped.push_back(line);
    }
  });
}

}  // namespace

std::optional<TextValues> read_list(std::string_view text, const std::optional<std::string>& name) {
  const bool has_bracket =
      std::ranges::any_of(std::string_view("[{("), [&](char one) { return is_any_of(one, text); });
  std::vector<List> lists = has_bracket ? find_lists(text) : std::vector<List>{};
  if (lists.empty() || has_rows_beside(text, lists)) {
    return std::nullopt;
  }
  const bool takes_all = name && boost::iequals(*name, "all");
  std::vector<List*> chosen;
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const std::string called = takes_all ? "" : lists[i].name();
    if (!name || takes_all || boost::iequals(called, *name) || *name == fmt::to_string(i + 1)) {
      chosen.push_back(&lists[i]);
    }
    if (i < 12) {
      labels.push_back(called.empty() ? fmt::to_string(i + 1) : quote(called));
    }
  }
  if (!takes_all && chosen.size() != 1) {
    throw Unreadable(
        lists.back().text,
        fmt::format(
            "the lists are {}; choose one with --column, or take every value with --column all",
            fmt::join(labels, ", ")));
  }
  TextValues found{.place = takes_all ? "every list" : "the list"};
  for (List* list : chosen) {
    if (!name && list->inner_lists > 1) {
      throw Unreadable(list->text,
                       "its lists may be rows of keys, or keys with their values; --column all "
                       "takes every value");
    }
    found.declared_type = check_declaration(*list);
    std::ranges::copy(std::exchange(list->values, {}), std::back_inserter(found.values));
  }
  skip_lines_without_values(text, found);
  return found;
}

}  // namespace cubscope
