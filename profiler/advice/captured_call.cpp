#include "profiler/advice/captured_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "bench/input/key_file.hpp"
#include "bench/input/npy.hpp"
#include "core/usage_error.hpp"
#include "reports/files/atomic_file.hpp"
#include "reports/files/json_codec.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = "calls.json";

fs::path file_of(const fs::path& folder, const CapturedCall& call, const char* what) {
  return folder / fmt::format("{}-{}.npy", call.number, what);
}

std::vector<std::uint64_t> read_lengths(const fs::path& path, std::size_t items) {
  const KeyList list = read_keys({path, KeyType::u64}).keys;
  std::vector<std::uint64_t> lengths(list.size());
  std::memcpy(lengths.data(), list.bytes.data(), list.bytes.size());
  std::uint64_t sum = 0;
  for (const std::uint64_t length : lengths) {
    sum += std::min<std::uint64_t>(length, items + 1);
  }
  if (sum != items) {
    throw UsageError(fmt::format("the lengths in '{}' do not add up to {}", path.string(), items));
  }
  return lengths;
}

CapturedCall load_call(const fs::path& folder, const Json& listed) {
  CapturedCall call{read_member<int>(listed, "call"), read_member<std::string>(listed, "site"),
                    read_member<std::string>(listed, "family"),
                    read_member<std::vector<Parameter>>(listed, "settings"),
                    read_member<std::string>(listed, "tight_bits")};
  KeyList keys =
      read_keys({file_of(folder, call, "keys"), read_member<KeyType>(listed, "type")}).keys;
  if (read_member<bool>(listed, "has_segments")) {
    keys.segment_lengths = read_lengths(file_of(folder, call, "lengths"), keys.size());
  }
  call.keys = std::make_shared<const KeyList>(std::move(keys));
  return call;
}

}  // namespace

Configuration CapturedCall::configuration(const Family& of_family, const Variant& variant,
                                          const std::vector<Parameter>& changes,
                                          const std::shared_ptr<const KeyList>& other_keys) const {
  Params params;
  for (const Axis& axis : of_family.axes) {
    Parameter& parameter = params.values.emplace_back(Parameter{axis.name, axis.default_value});
    for (const std::vector<Parameter>* given : {&settings, &changes}) {
      if (const auto found = std::ranges::find(*given, axis.name, &Parameter::axis);
          found != given->end()) {
        parameter.value = axis.canonical(found->value);
      }
    }
  }
  params.values.push_back({"call", fmt::to_string(number)});
  return configure(of_family, variant, std::move(params), other_keys ? other_keys : keys);
}

void prepare_capture_folder(const fs::path& folder) {
  std::error_code error;
  if (create_directories(folder, error)) {
    permissions(folder, fs::perms::owner_all, error);
  }
  if (error) {
    refuse_to_write(folder, error.message());
  }
  if (!fs::is_empty(folder)) {
    refuse_to_write(folder, "it is not empty; choose a new folder for the captured calls");
  }
  writable_path(folder / list_name);
}

void save_calls(const fs::path& folder, const std::vector<CapturedCall>& calls) {
  Json list = Json::array();
  for (CapturedCall call : calls) {
    const std::vector<std::uint64_t>& lengths = call.keys->segment_lengths;
    replace_file(file_of(folder, call, "keys"), to_npy(*call.keys));
    if (!lengths.empty()) {
      KeyList as_keys(KeyType::u64, lengths.size());
      std::memcpy(as_keys.bytes.data(), lengths.data(), as_keys.bytes.size());
      replace_file(file_of(folder, call, "lengths"), to_npy(as_keys));
    }
    list.push_back({{"call", call.number},
                    {"site", call.site},
                    {"family", call.family},
                    {"type", name_of(call.keys->type)},
                    {"has_segments", !lengths.empty()},
                    {"settings", encode(call.settings)},
                    {"tight_bits", call.tight_bits}});
  }
  // The first key makes `compare` and `report` pass over it in a folder of results.
  replace_file(folder / list_name, dump({{"cubscope_summary", "capture"}, {"calls", list}}));
}

std::vector<CapturedCall> load_calls(const fs::path& folder) {
  std::ifstream file(folder / list_name);
  if (!file) {
    throw UsageError(fmt::format("'{}' has no {}; `cubscope profile --capture` makes such a folder",
                                 folder.string(), list_name));
  }
  std::vector<CapturedCall> calls;
  try {
    for_each_element(member_of(Json::parse(file), "calls"),
                     [&](const Json& listed) { calls.push_back(load_call(folder, listed)); });
  } catch (const std::exception& error) {
    throw UsageError(
        fmt::format("cannot read '{}': {}", (folder / list_name).string(), error.what()));
  }
  if (calls.empty()) {
    throw UsageError(fmt::format("'{}' holds no call", folder.string()));
  }
  return calls;
}

Plan replay_plan(const Registry& registry, const std::vector<CapturedCall>& calls) {
  Plan plan;
  for (const CapturedCall& call : calls) {
    const auto family = registry.families().find(call.family);
    if (family == registry.families().end()) {
      throw UsageError(fmt::format("call {} needs the family '{}', which this build lacks",
                                   call.number, call.family));
    }
    for (const auto& [name, variant] : family->second.variants) {
      plan.push_back(call.configuration(family->second, variant));
      if (!call.tight_bits.empty()) {
        plan.push_back(call.configuration(family->second, variant, {{"bits", call.tight_bits}}));
      }
    }
  }
  return plan;
}

}  // namespace cubscope
