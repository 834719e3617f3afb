#include "reports/files/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "reports/files/json_codec.hpp"
#include "reports/files/json_fields.hpp"

// Writes and reads our own result files. json_fields.hpp lists the keys; this has what a list
// cannot say.

namespace cubscope {
namespace {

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

void drop_nulls(Json& object) {
  for (auto member = object.begin(); member != object.end();) {
    member = member->is_null() ? object.erase(member) : std::next(member);
  }
}

void refuse_other_units(const Json& benchmark) {
  const Json& unit = member_of(benchmark, "time_unit");
  reading([] { return "time_unit"; }, [&] { expect(unit == "us", "\"us\"", unit); });
}

/// A file without totals does not say which rounds a site missed, so it counts in all.
std::vector<Site> decode_sites(const Json& document) {
  Json listed{{"sites", member_of(document, "sites")}};
  for (Json& site : listed["sites"]) {
    if (site.is_object()) {
      site.emplace("totals", Json::array());
    }
  }
  auto sites = read_member<std::vector<Site>>(listed, "sites");
  std::size_t rounds = 0;
  for (const Site& site : sites) {
    rounds = std::max(rounds, site.rounds.size());
  }
  for (Site& site : sites) {
    if (site.totals.empty() && !site.rounds.empty()) {
      for (std::size_t i = 0; i < rounds; ++i) {
        site.totals.push_back(site.rounds[i % site.rounds.size()] *
                              static_cast<double>(site.calls));
      }
    }
  }
  return sites;
}

}  // namespace

std::string dump(const Json& json, JsonLayout layout) {
  const int indent = layout == JsonLayout::indented ? 1 : -1;
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

void expect(bool holds, const char* expected, const Json& found) {
  if (holds) {
    return;
  }
  std::string shown = found.is_null() ? "null, NaN or infinity" : concat("an ", found.type_name());
  if (found.is_primitive() && !found.is_null()) {
    constexpr std::size_t longest = 60;
    shown = found.dump(-1, ' ', true).substr(0, longest);
  }
  throw std::runtime_error(fmt::format("expected {}, not {}", expected, shown));
}

const Json& member_of(const Json& object, const char* key) {
  static const Json absent;
  expect(object.is_object(), "an object", object);
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string name_element(const Json& element, std::size_t index) {
  const auto name = element.find("name");
  return name != element.end() && name->is_string() ? name->dump()
                                                    : fmt::format("item {}", index + 1);
}

// Numeric axes become numbers, so that scripts can plot them as they are.
Json encode(std::vector<Parameter>& parameters) {
  Json object = Json::object();
  for (const auto& [axis, value] : parameters) {
    const Json parsed = Json::parse(value, nullptr, false);
    object[axis] = parsed.is_number() && parsed.dump() == value ? parsed : Json(value);
  }
  return object;
}

void decode(const Json& json, std::vector<Parameter>& parameters) {
  expect(json.is_object(), "an object", json);
  for (const auto& item : json.items()) {
    const Json& value = item.value();
    parameters.push_back({item.key(), value.is_string() ? value.get<std::string>() : value.dump()});
  }
}

std::string to_json(const Results& results, JsonLayout layout) {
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
  if (copy.profile) {
    document["profile"] = encode(*copy.profile);
    document["sites"] = encode(copy.profile->sites);
    // Scripts tell a bit range from other advice by these keys.
    for (Json& site : document["sites"]) {
      std::ranges::for_each(site["advice"], drop_nulls);
    }
  }
  if (copy.tunings) {
    document["tunings"] = encode(*copy.tunings);
  }
  return dump(document, layout);
}

Results decode_results(const Json& document) {
  if (const auto version = read_member<int>(document, "schema_version");
      version != schema_version) {
    throw std::runtime_error(fmt::format("schema_version is {}, but this build reads only {}{}",
                                         version, schema_version,
                                         version > schema_version ? "; use a newer cubscope" : ""));
  }
  Results results;
  decode_member(document, "context", results.context);
  decode_member(document, "benchmarks", results.entries);
  for_each_element(document.at("benchmarks"), refuse_other_units);
  decode_member(document, "unmeasured", results.entries);
  decode_member(document, "findings", results.findings);
  decode_member(document, "check", results.check);
  decode_member(document, "diagnoses", results.diagnoses);
  decode_member(document, "tunings", results.tunings);
  decode_member(document, "profile", results.profile);
  if (results.profile) {
    results.profile->sites = decode_sites(document);
  }
  return results;
}

Results results_from_json(std::string_view text) { return decode_results(Json::parse(text)); }

std::string to_json(Attempt attempt) { return dump(encode(attempt), JsonLayout::indented); }

Attempt attempt_from_json(std::string_view text) {
  Attempt attempt;
  decode(Json::parse(text), attempt);
  return attempt;
}

}  // namespace cubscope
