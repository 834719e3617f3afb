#include "reports/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <type_traits>

#include "reports/json_fields.hpp"

namespace cubscope {
namespace {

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

// Numeric axes become numbers, so that scripts can plot them as they are.
Json encode(std::vector<Parameter>& parameters) {
  Json object = Json::object();
  for (const auto& [axis, value] : parameters) {
    const Json parsed = Json::parse(value, nullptr, false);
    object[axis] = parsed.is_number() && parsed.dump() == value ? parsed : Json(value);
  }
  return object;
}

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

void decode(const Json& json, std::vector<Parameter>& parameters) {
  for (const auto& item : json.items()) {
    const Json& value = item.value();
    parameters.push_back({item.key(), value.is_string() ? value.get<std::string>() : value.dump()});
  }
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (is_scalar<T>) {
    json.get_to(value);
  } else if constexpr (std::is_enum_v<T>) {
    const std::optional<T> named = from_name<T>(json.get<std::string>());
    if (!named) {
      throw std::runtime_error(fmt::format("unknown value {}", json.dump()));
    }
    value = *named;
  } else if constexpr (is_optional<T>) {
    if (!json.is_null()) {
      decode(json, value.emplace());
    }
  } else if constexpr (is_list<T>) {
    for (const Json& element : json) {
      decode(element, value.emplace_back());
    }
  } else {
    auto read = [&]<class Member>(const char* key, Member& member) {
      if (!is_optional<Member> || json.contains(key)) {
        decode(json.at(key), member);
      }
    };
    visit_fields(read, value);
  }
}

/// Starts with the keys that Google Benchmark's tools look for.
Json encode_benchmark(Entry& entry, std::size_t index) {
  Json benchmark{{"name", entry.name},      {"run_name", entry.name},
                 {"family_index", index},   {"per_family_instance_index", 0},
                 {"run_type", "iteration"}, {"repetitions", 1},
                 {"repetition_index", 0},   {"threads", 1},
                 {"time_unit", "us"}};
  benchmark.update(encode(entry));
  return benchmark;
}

std::string dump(const Json& json, JsonLayout layout) {
  const int indent = layout == JsonLayout::indented ? 1 : -1;
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string to_json(const Results& results, JsonLayout layout) {
  // One field list serves both directions, so it needs something that it could change.
  Results copy = results;
  Json benchmarks = Json::array();
  Json unmeasured = Json::array();
  for (Entry& entry : copy.entries) {
    if (entry.status == Status::ok) {
      benchmarks.push_back(encode_benchmark(entry, benchmarks.size()));
    } else {
      unmeasured.push_back(encode(entry));
    }
  }
  Json document;
  document["schema_version"] = schema_version;
  document["context"] = encode(copy.context);
  document["benchmarks"] = std::move(benchmarks);
  document["unmeasured"] = std::move(unmeasured);
  document["findings"] = encode(copy.findings);
  document["check"] = encode(copy.check);
  document["diagnoses"] = encode(copy.diagnoses);
  return dump(document, layout);
}

Results results_from_json(std::string_view text) {
  const Json document = Json::parse(text);
  if (const Json& version = document.at("schema_version"); version != schema_version) {
    throw std::runtime_error(fmt::format("schema_version is {}, but this build reads only {}",
                                         version.dump(), schema_version));
  }
  Results results;
  decode(document.at("context"), results.context);
  decode(document.at("benchmarks"), results.entries);
  decode(document.at("unmeasured"), results.entries);
  decode(document.at("findings"), results.findings);
  decode(document.value("check", Json()), results.check);
  decode(document.value("diagnoses", Json()), results.diagnoses);
  return results;
}

std::string to_json(Attempt attempt) { return dump(encode(attempt), JsonLayout::indented); }

Attempt attempt_from_json(std::string_view text) {
  Attempt attempt;
  decode(Json::parse(text), attempt);
  return attempt;
}

}  // namespace cubscope
