// Finds a list of numbers in source code or in a printed array: [17, 11] or int k[] = {17, 11};

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <ranges>
#include <regex>
#include <utility>

#include "bench/input/key_text.hpp"
#include "bench/input/text_keys.hpp"

namespace cubscope {
namespace {

using Text = std::string_view;
constexpr auto npos = Text::npos;

std::cmatch search(Text text, const std::regex& pattern) {
  std::cmatch match;
  std::regex_search(text.begin(), text.end(), match, pattern);
  return match;
}

struct List {
  Text text;  ///< From its first bracket to its last.
  Text lead;  ///< What stands before it in its statement.
  Text tail;  ///< And after it.
  std::deque<Text> values;
  std::size_t inner_lists = 0;

  [[nodiscard]] std::string name() const {
    static const std::regex declared(R"((\w+)["']?\s*(\[\w*\]\s*)*[=:]?\s*([\w.:]+\()?$)");
    return search(lead, declared).str(1);
  }
};

bool is_any_of(char character, Text set) { return set.find(character) != npos; }

/// The length of the comment that starts here, or 0.
std::size_t length_of_comment(Text rest) {
  if (rest.starts_with("/*")) {
    return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  }
  if (rest.starts_with("//") || rest.starts_with("# ")) {
    return std::min(rest.find_first_of("\r\n"), rest.size());
  }
  return 0;
}

/// Without the suffix of a literal in C.
Text without_suffix(Text token) {
  const bool is_real = token.find_first_of("xX") == npos && token.find_first_of(".eE") != npos;
  const Text bare = token.substr(0, token.find_last_not_of(is_real ? "fFlL" : "uUlL") + 1);
  return bare.size() != token.size() && is_number(bare) ? bare : token;
}

/// Reads from the bracket at the start of `rest`, and leaves it where it stopped. Nothing if the
/// brackets hold code, or no number.
std::optional<List> take_list(Text& rest) {
  const Text start = rest;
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
      const Text value = list.values.emplace_back(without_suffix(rest.substr(0, length)));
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

std::vector<List> find_lists(Text text) {
  constexpr std::ptrdiff_t longest = 200;
  std::vector<List> lists;
  const char* statement = text.data();
  for (Text rest = text; !rest.empty();) {
    const Text lead =
        trimmed({rest.begin() - std::min(rest.begin() - statement, longest), rest.begin()});
    // Otherwise a square bracket is a subscript, and a round one a call.
    const char before = lead.empty() ? '=' : lead.back();
    const bool opens = rest[0] == '{' || (rest[0] == '(' && is_any_of(before, "=,\r\n")) ||
                       (rest[0] == '[' && is_any_of(before, "=,\r\n(:+"));
    if (!opens) {
      const std::size_t comment = length_of_comment(rest);
      statement = comment != 0 || rest[0] == ';' ? rest.data() + std::max<std::size_t>(comment, 1)
                                                 : statement;
      rest.remove_prefix(std::max<std::size_t>(comment, 1));
    } else if (std::optional<List> list = take_list(rest)) {
      list->lead = lead;
      lists.emplace_back(std::move(*list)).tail = rest.substr(0, longest);
      statement = rest.data();
    }
  }
  return lists;
}

/// Calls `visit` with each line that is not blank.
void for_each_line(Text text, const auto& visit) {
  while (!text.empty()) {
    const Text line = text.substr(0, text.find_first_of("\r\n"));
    if (!trimmed(line).empty()) {
      visit(line);
    }
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

bool has_rows_beside(Text text, const std::vector<List>& lists) {
  bool found = false;
  const auto look = [&](Text line) {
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

/// Refuses what C reads otherwise than it looks.
void check_declaration(const List& list) {
  static const std::regex sized(R"(\w\s*\[(\d{1,9})\]\s*=?$)");
  if (const std::cmatch match = search(list.lead, sized);
      !match.empty() && std::stoul(match[1]) > list.values.size()) {
    throw Unreadable(list.text, fmt::format("the array has {} keys, but only {} are written; write "
                                            "the zeros, or leave out its size",
                                            match.str(1), list.values.size()));
  }
  for (const Text value : list.values) {
    if (value.size() > 2 && value[0] == '0' && value.find_first_not_of("0123456789") == npos) {
      throw Unreadable(
          value, quote(value) + " is octal in C, and decimal elsewhere; write it without the 0");
    }
  }
}

/// The words that give its keys a type; empty if there are none.
std::string declared_type(const List& list) {
  static const std::regex dtype(R"(\bdtype["']?\s*[=:]\s*["']?((?:\w+\.)?\w+))");
  static const std::regex in_c(
      R"((?:(?:^|[\r\n{])\s*(?![\s#])([^\r\n<=]*?\S)[\s*&]+\w+|<\s*([^,<>]+?)\s*(?:,.*)?>\s*\w*))"
      R"(\s*(\[[^\]]*\]\s*)*=?\s*$)");
  static const std::regex call(R"((\w+)\([^()]*$)");
  static const std::regex plain_end(R"(^(,\s*\w+=[^,]+?)*\)(?!\.(?!cuda)))");
  const Text tail = list.tail.substr(0, list.tail.find_first_of("[{;"));
  const std::cmatch callee = search(list.lead, call);
  if (!callee.empty() && search(tail, plain_end).empty()) {
    return callee.str(1) + "(...)";
  }
  for (const Text words : {tail, list.lead}) {
    if (const std::cmatch match = search(words, dtype); !match.empty()) {
      return "dtype=" + match.str(1);
    }
  }
  if (const std::cmatch match = search(list.lead, in_c); list.text[0] == '{' && !match.empty()) {
    return match.str(1) + match.str(2);
  }
  // NumPy and PyTorch print no dtype where it is their default.
  const bool is_real = std::ranges::any_of(list.values, [](Text value) {
    return !value.starts_with("0x") && value.find_first_of(".en") != npos;
  });
  return callee.empty() ? "" : callee.str(1) + (is_real ? " of reals" : " of integers");
}

void skip_lines_without_values(Text text, TextValues& found) {
  auto value = found.values.begin();
  for_each_line(text, [&](Text line) {
    if (value == found.values.end() || value->begin() >= line.end()) {
      found.skipped.push_back(line);
    }
    value = std::ranges::lower_bound(value, found.values.end(), line.end(), {}, &Text::data);
  });
}

}  // namespace

std::optional<TextValues> read_list(Text text, const std::optional<std::string>& name) {
  const auto lists = text.find_first_of("[{(") == npos ? std::vector<List>{} : find_lists(text);
  if (lists.empty() || has_rows_beside(text, lists)) {
    return std::nullopt;
  }
  const bool takes_all = name && boost::iequals(*name, "all");
  const auto is_chosen = [&](const List& list) {
    return !name || takes_all || boost::iequals(list.name(), *name);
  };
  const bool is_nested = !name && lists.front().inner_lists > 1;
  if (is_nested || (!takes_all && std::ranges::count_if(lists, is_chosen) != 1)) {
    const auto names = lists | std::views::take(12) | std::views::transform(&List::name);
    const bool has_names = !std::ranges::all_of(names, &std::string::empty);
    throw Unreadable(
        lists.back().text,
        fmt::format("the lists {}may be rows, or keys with their values; give --column {}all",
                    has_names ? fmt::format("are '{}', and ", fmt::join(names, "', '")) : "",
                    has_names ? "the name of one, or " : ""));
  }
  TextValues found{.place = takes_all ? "every list" : "the list"};
  for (const List& list : lists | std::views::filter(is_chosen)) {
    check_declaration(list);
    found.declared_types.insert(declared_type(list));
    std::ranges::copy(list.values, std::back_inserter(found.values));
  }
  skip_lines_without_values(text, found);
  return found;
}

}  // namespace cubscope
