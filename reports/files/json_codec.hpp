#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "reports/files/json.hpp"
#include "reports/model/results.hpp"

// Between JSON and any type that has `visit_fields`. Errors say where in the document they are.

namespace cubscope {

using Json = nlohmann::ordered_json;

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

template <class T>
constexpr bool is_list = false;
template <class T>
constexpr bool is_list<std::vector<T>> = true;

template <class T>
constexpr bool is_scalar = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

/// Ends with a newline.
std::string dump(const Json& json, JsonLayout layout = JsonLayout::indented);

Json encode(std::vector<Parameter>& parameters);

/// One field list serves both directions, so `value` is not const.
template <class T>
Json encode(T& value) {
  if constexpr (is_scalar<T>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (is_optional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (is_list<T>) {
    Json array = Json::array();
    for (auto& element : value) {
      array.push_back(encode(element));
    }
    return array;
  } else {
    Json object;
    auto write = [&](const char* key, auto& member) { object[key] = encode(member); };
    visit_fields(write, value);
    return object;
  }
}

/// Throws unless `holds`: "expected a number, not a string".
void expect(bool holds, const char* expected, const Json& found);

/// Null if `object` has no such key.
const Json& member_of(const Json& object, const char* key);

/// Runs `read`, and starts what it throws with the place that `name` gives.
void reading(auto name, auto read) {
  try {
    read();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(concat(name(), ": ", error.what()));
  }
}

/// Its name if it has one, and else its position.
std::string name_element(const Json& element, std::size_t index);

void for_each_element(const Json& list, auto read) {
  expect(list.is_array(), "a list", list);
  for (std::size_t i = 0; i < list.size(); ++i) {
    reading([&] { return name_element(list[i], i); }, [&] { read(list[i]); });
  }
}

template <class T>
bool holds_integer(const Json& json) {
  return json.is_number_unsigned()
             ? std::in_range<T>(json.get<std::uint64_t>())
             : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
}

template <class T>
void decode_scalar(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    expect(json.is_boolean(), "true or false", json);
  } else if constexpr (std::is_integral_v<T>) {
    expect(holds_integer<T>(json), "a whole number in range", json);
  } else if constexpr (std::is_floating_point_v<T>) {
    expect(json.is_number(), "a finite number", json);
  } else {
    expect(json.is_string(), "a string", json);
  }
  json.get_to(value);
}

void decode(const Json& json, std::vector<Parameter>& parameters);

template <class T>
void decode(const Json& json, T& value);

/// An optional member may be null or absent.
template <class T>
void decode_member(const Json& object, const char* key, T& value) {
  const Json& member = member_of(object, key);
  if (!is_optional<T> && member.is_null() && !object.contains(key)) {
    throw std::runtime_error(concat(key, " is missing"));
  }
  reading([&] { return key; }, [&] { decode(member, value); });
}

template <class T>
T read_member(const Json& object, const char* key) {
  T value{};
  decode_member(object, key, value);
  return value;
}

template <class T>
T read_member_or(const Json& object, const char* key, T otherwise = {}) {
  return read_member<std::optional<T>>(object, key).value_or(std::move(otherwise));
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (is_scalar<T>) {
    decode_scalar(json, value);
  } else if constexpr (std::is_enum_v<T>) {
    const std::optional<T> named =
        json.is_string() ? from_name<T>(json.get<std::string>()) : std::nullopt;
    expect(named.has_value(), "a value that this build knows", json);
    value = named.value_or(value);
  } else if constexpr (is_optional<T>) {
    if (!json.is_null()) {
      decode(json, value.emplace());
    }
  } else if constexpr (is_list<T>) {
    for_each_element(json, [&](const Json& element) { decode(element, value.emplace_back()); });
  } else {
    auto read = [&](const char* key, auto& member) { decode_member(json, key, member); };
    visit_fields(read, value);
  }
}

/// Throws if `document` is not a result document of a known version.
Results decode_results(const Json& document);

}  // namespace cubscope
