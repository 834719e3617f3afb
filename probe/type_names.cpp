#include "probe/type_names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

namespace cubscope {
namespace {

int nesting_step(char letter) {
  if (letter == '<' || letter == '(' || letter == '{' || letter == '[') {
    return 1;
  }
  return letter == '>' || letter == ')' || letter == '}' || letter == ']' ? -1 : 0;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Takes the brackets that end `text` off it, and returns what is in them.
std::string_view take_brackets(std::string_view& text, char closing) {
  int depth = 0;
  for (std::size_t i = text.ends_with(closing) ? text.size() : 0; i-- > 0;) {
    depth += nesting_step(text[i]);
    if (depth == 0) {
      const std::string_view inside = text.substr(i + 1, text.size() - i - 2);
      text = text.substr(0, i);
      return inside;
    }
  }
  return {};
}

std::string_view unqualified(std::string_view type) {
  for (const std::string_view word : {" restrict", " __restrict", " const"}) {
    type.remove_suffix(type.ends_with(word) ? word.size() : 0);
  }
  return type;
}

}  // namespace

std::string demangled(const std::string& symbol) {
  // It would take a C function called "f" for the type float.
  const std::unique_ptr<char, void (*)(void*)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return text ? text.get() : symbol;
}

std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t i = 0; !text.empty() && i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == separator && depth == 0)) {
      parts.push_back(trimmed(text.substr(begin, i - begin)));
      begin = i + 1;
    } else {
      depth += nesting_step(text[i]);
    }
  }
  return parts;
}

std::string plain_function_name(std::string_view function) {
  std::string name;
  int depth = 0;
  for (const char letter : function) {
    const int step = nesting_step(letter);
    if (depth == 0 && step == 0) {
      name += letter;
    }
    depth = std::max(depth + step, 0);
  }
  for (std::size_t at = 0; (at = name.find(" const")) != std::string::npos;) {
    name.erase(at, std::string_view(" const").size());
  }
  // Anonymous namespaces and lambdas leave empty parts.
  std::string joined;
  const std::string_view whole = trimmed(name);
  for (const std::string_view part :
       split_outside_brackets(whole.substr(whole.rfind(' ') + 1), ':')) {
    joined.append(joined.empty() || part.empty() ? "" : "::").append(part);
  }
  return joined;
}

TemplateFunction parse_template_function(std::string_view function) {
  const std::string_view parameters = take_brackets(function, ')');
  return {split_outside_brackets(take_brackets(function, '>'), ','),
          split_outside_brackets(parameters, ',')};
}

std::string_view class_name_of(std::string_view type) {
  type = unqualified(type);
  take_brackets(type, '>');
  return type.substr(type.rfind(':') + 1);
}

std::string_view first_template_argument(std::string_view type) {
  type = unqualified(type);
  const auto arguments = split_outside_brackets(take_brackets(type, '>'), ',');
  return arguments.empty() ? std::string_view() : arguments.front();
}

std::optional<std::string_view> pointee_of(std::string_view type) {
  type = unqualified(type);
  if (type.ends_with('*')) {
    return unqualified(type.substr(0, type.size() - 1));
  }
  const std::string_view name = class_name_of(type);
  if (type.substr(0, type.find('<')).find("thrust::") == std::string_view::npos) {
    return std::nullopt;
  }
  if (name == "normal_iterator") {
    return pointee_of(first_template_argument(type));
  }
  return name == "device_ptr" || name == "pointer"
             ? std::optional(unqualified(first_template_argument(type)))
             : std::nullopt;
}

std::optional<KeyType> key_type_named(std::string_view type) {
  using enum KeyType;
  constexpr auto types = std::to_array<std::pair<std::string_view, KeyType>>({
      {"unsigned char", u8},
      {"unsigned short", u16},
      {"unsigned int", u32},
      {"unsigned long", u64},
      {"unsigned long long", u64},
      {"char", key_type_of<char>()},
      {"signed char", i8},
      {"short", i16},
      {"int", i32},
      {"long", i64},
      {"long long", i64},
      {"__half", f16},
      {"__nv_bfloat16", bf16},
      {"c10::Half", f16},
      {"c10::BFloat16", bf16},
      {"float", f32},
      {"double", f64},
  });
  const auto* const found =
      std::ranges::find(types, unqualified(type), &decltype(types)::value_type::first);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace cubscope
