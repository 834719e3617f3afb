#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "reports/files/foreign.hpp"
#include "reports/model/merge.hpp"

// Reads NVBench's JSON into our results.

namespace cubscope {
namespace {

/// NVBench writes null for an empty list.
void for_each_member(const Json& object, const char* key, auto read) {
  if (const Json& list = member_of(object, key); !list.is_null()) {
    reading([&] { return key; }, [&] { for_each_element(list, read); });
  }
}

/// Numbers are written as strings, to keep all 64 bits.
double number_in(const Json& value) {
  const Json number =
      value.is_string() ? Json::parse(value.get<std::string>(), nullptr, false) : value;
  expect(number.is_number(), "a finite number", value);
  return number.get<double>();
}

/// Nothing if the state has no such summary.
std::optional<double> summary(const Json& state, const std::string& tag) {
  std::optional<double> found;
  for_each_member(state, "summaries", [&](const Json& candidate) {
    if (member_of(candidate, "tag") == tag) {
      for_each_member(candidate, "data", [&](const Json& datum) {
        if (member_of(datum, "name") == "value") {
          found = number_in(member_of(datum, "value"));
        }
      });
    }
  });
  return found;
}

Measurement decode_measurement(const Json& state) {
  for (const auto& [kind, clock] :
       {std::pair("cold", "gpu"), std::pair("cpu_only", "cpu"), std::pair("batch", "gpu")}) {
    const auto time_of = [&](const char* statistic) {
      const std::string tag = fmt::format("nv/{}/time/{}/{}", kind, clock, statistic);
      const std::optional<double> seconds = summary(state, tag);
      if (seconds) {
        check_time(tag.c_str(), *seconds * 1e6);
      }
      return seconds ? std::optional(*seconds * 1e6) : std::nullopt;
    };
    // Every version has the means. Only later ones have medians, and a batch has none.
    if (const std::optional<double> mean = time_of("mean")) {
      const std::optional<double> middle = time_of("median");
      const auto rate_of = [&](const char* name) {
        return summary(state, fmt::format("nv/{}/bw/{}", kind, name)).value_or(0);
      };
      Measurement measured{
          .real_time = *mean,  // The rates are for this, and follow it to the round's time.
          .items_per_second = rate_of("item_rate"),
          .bytes_per_second = rate_of("global/bytes_per_second"),
          .timing_mode = std::string_view(clock) == "cpu" ? "host" : "",
          .rounds = {{middle.value_or(*mean)}},
          .mean = middle ? mean : std::nullopt,
      };
      summarise_rounds(measured);
      return measured;
    }
  }
  throw std::runtime_error("it was not skipped, but has no mean time");
}

/// A CPU-only benchmark lists no devices, and its states then have an arbitrary number for one.
std::optional<int> device_of(const Json& benchmark, const Json& state) {
  const bool is_cpu_only = (benchmark.contains("devices") && benchmark.at("devices").empty()) ||
                           summary(state, "nv/cpu_only/time/cpu/mean");
  return is_cpu_only ? std::nullopt : read_member<std::optional<int>>(state, "device");
}

Entry decode_state(const std::string& benchmark, const Json& state, std::optional<int> device) {
  Entry entry{.family = benchmark, .variant = benchmark, .status = Status::ok};
  if (device) {
    entry.params.push_back({"Device", fmt::to_string(*device)});
  }
  for_each_member(state, "axis_values", [&](const Json& axis) {
    const Json& value = member_of(axis, "value");
    entry.params.push_back({read_member<std::string>(axis, "name"),
                            value.is_string() ? value.get<std::string>() : value.dump()});
  });
  entry.name = benchmark + (entry.params.empty() ? "" : "/") + workload_name(entry.params);
  if (read_member_or<bool>(state, "is_skipped")) {
    entry.reason = read_member_or<std::string>(state, "skip_reason");
    // NVBench records an exception as a skip.
    entry.status = entry.reason.starts_with("Unexpected error") ? Status::crashed : Status::skipped;
  } else {
    entry.measurement = decode_measurement(state);
  }
  return entry;
}

void for_each_state(const Json& document, auto read) {
  for_each_member(document, "benchmarks", [&](const Json& benchmark) {
    if (member_of(benchmark, "states").is_object()) {
      throw std::runtime_error("this is older than version 1.0 of NVBench's JSON");
    }
    const auto name = read_member<std::string>(benchmark, "name");
    for_each_member(benchmark, "states",
                    [&](const Json& state) { read(name, state, device_of(benchmark, state)); });
  });
}

/// The file lists all of the machine's GPUs, used or not.
std::optional<GpuInfo> decode_gpu(const Json& document, const std::set<int>& used) {
  std::optional<GpuInfo> gpu;
  std::vector<std::string> names;
  for_each_member(document, "devices", [&](const Json& device) {
    if (used.contains(read_member<int>(device, "id"))) {
      names.push_back(read_member<std::string>(device, "name"));
      gpu = GpuInfo{.multiprocessors = read_member_or<int>(device, "number_of_sms"),
                    .ecc = read_member_or<bool>(device, "ecc_state")};
    }
  });
  if (gpu) {
    gpu->name = fmt::to_string(fmt::join(names, " + "));
  }
  return gpu;
}

void share_gpu(std::vector<NamedResults>& group) {
  std::optional<GpuInfo> gpu;
  for (const NamedResults& part : group) {
    gpu = part.results.context.gpu ? part.results.context.gpu : gpu;
  }
  for (NamedResults& part : group) {
    if (Context& context = part.results.context;
        context.origin == Origin::nvbench && !context.gpu) {
      context.gpu = gpu;
    }
  }
}

}  // namespace

Results decode_nvbench(const Json& document) {
  const Json::json_pointer major("/meta/version/json/major");
  if (document.contains(major) && document.at(major) != 1) {
    throw std::runtime_error(fmt::format(
        "this is version {} of NVBench's JSON, and only 1 is known", document.at(major).dump()));
  }
  std::set<int> used;
  for_each_state(document, [&](const std::string& /*benchmark*/, const Json& /*state*/,
                               std::optional<int> device) {
    if (device) {
      used.insert(*device);
    }
  });
  Results results{{.gpu = decode_gpu(document, used), .complete = true, .origin = Origin::nvbench}};
  if (const Json::json_pointer program("/meta/argv/0"); document.contains(program)) {
    reading([] { return "meta: argv"; },
            [&] { decode(document.at(program), results.context.executable); });
  }
  for_each_state(
      document, [&](const std::string& benchmark, const Json& state, std::optional<int> device) {
        // With one GPU, its index is left out, so that runs on another of its kind have the same
        // names.
        results.entries.push_back(
            decode_state(benchmark, state, used.size() > 1 ? device : std::nullopt));
        // A batch runs on a warm cache, so its time is not to be held to a cold one.
        if (summary(state, "nv/cold/time/gpu/mean")) {
          results.context.cache = "cold";
        } else if (results.context.cache.empty() && summary(state, "nv/batch/time/gpu/mean")) {
          results.context.cache = "warm";
        }
      });
  return results;
}

void make_nvbench_alike(std::vector<std::vector<NamedResults>>& groups) {
  std::ranges::for_each(groups, share_gpu);
  std::set<std::string> without_median;
  std::vector<Entry*> timed;
  for (NamedResults& part : std::views::join(groups)) {
    for (Entry& entry : part.results.entries) {
      if (entry.measurement && entry.measurement->mean) {
        timed.push_back(&entry);
      } else if (entry.measurement) {
        without_median.insert(entry.name);
      }
    }
  }
  for (Entry* entry : timed) {
    if (auto& measured = entry->measurement; measured && without_median.contains(entry->name)) {
      measured->rounds = {{measured->mean.value_or(0)}};
      summarise_rounds(*measured);
    }
  }
}

}  // namespace cubscope
