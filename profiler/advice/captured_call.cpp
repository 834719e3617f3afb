#include "profiler/advice/captured_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <regex>

#include "bench/compile/compiled_variant.hpp"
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
  return folder / fmt::format("{}-{}.npy", call.label(), what);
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
  call.variant = read_member<std::optional<std::string>>(listed, "variant").value_or("");
  call.shape = read_member<std::optional<int>>(listed, "shape").value_or(0);
  expect(call.shape >= 0 && call.shape < 4, "a shape from 0 to 3", listed);
  // What is no axis is checked by nothing else, and goes into names and code.
  for (const auto& [name, value] : call.settings) {
    expect(name != "align" || std::regex_match(value, std::regex(R"(\d{1,4})")),
           "a number for align", value);
  }
  KeyList keys =
      read_keys({file_of(folder, call, "keys"), read_member<KeyType>(listed, "type")}).keys;
  if (read_member<bool>(listed, "has_segments")) {
    keys.segment_lengths = read_lengths(file_of(folder, call, "lengths"), keys.size());
  }
  call.keys = std::make_shared<const KeyList>(std::move(keys));
  return call;
}

const Family& family_of(const Registry& registry, const CapturedCall& call) {
  const auto family = registry.families().find(call.family);
  if (family == registry.families().end()) {
    throw UsageError(fmt::format("call {} needs the family '{}', which this build lacks",
                                 call.label(), call.family));
  }
  return family->second;
}

}  // namespace

Configuration CapturedCall::configuration(const Family& of_family, const Variant& of_variant,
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
  // A family that lacks such an axis takes it beside them, so that its other names stay the same.
  const auto is_extra = [&](const Parameter& setting) {
    return of_family.find_axis(setting.axis) == nullptr &&
           (setting.axis == "align" || setting == Parameter{"direction", "descending"});
  };
  std::ranges::copy_if(settings, std::back_inserter(params.values), is_extra);
  params.values.push_back({"call", label()});
  return configure(of_family, of_variant, std::move(params), other_keys ? other_keys : keys);
}

std::string CapturedCall::label() const {
  return shape == 0 ? concat(number) : concat(number, static_cast<char>('a' + shape));
}

KeyList as_unsigned(KeyList keys) {
  const Array array = keys.array();
  for (std::size_t i = 0; i < array.size; ++i) {
    array.set_raw(i, array.ordered(i));
  }
  keys.type = from_name<KeyType>(concat('u', bit_width(keys.type))).value_or(keys.type);
  return keys;
}

std::vector<std::string> CapturedCall::use_stand_ins(const Family& of_family, const Variant& own) {
  std::vector<std::string> stand_ins;
  const auto is_built = [&] { return !needs_compiling(configuration(of_family, own)); };
  const std::vector<Parameter> wanted = std::exchange(settings, {});
  if (!is_built() && (is_float(keys->type) || is_signed_integer(keys->type))) {
    keys = std::make_shared<const KeyList>(as_unsigned(*keys));
    stand_ins.push_back(concat(name_of(keys->type), " keys in the same order"));
  }
  for (const Parameter& setting : wanted) {
    if (setting.axis == "values" && setting.value != "u32") {
      settings.push_back({"values", "u32"});
      stand_ins.emplace_back("4-byte values");
    } else if (setting.axis != "align") {
      settings.push_back(setting);
      if ((setting.axis == "direction" || setting.axis == "count") && of_family.beyond_build &&
          of_family.beyond_build(configuration(of_family, own).params)) {
        settings.pop_back();
        stand_ins.emplace_back(setting.axis == "count" ? "a 32-bit count" : "ascending order");
      }
    }
  }
  return stand_ins;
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
                    {"shape", call.shape},
                    {"family", call.family},
                    {"variant", call.variant},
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

Plan own_calls(const Registry& registry, const std::vector<CapturedCall>& calls) {
  Plan plan;
  for (const CapturedCall& call : calls) {
    const Family& family = family_of(registry, call);
    if (!call.variant.empty() && !family.variants.contains(call.variant)) {
      throw UsageError(fmt::format("call {} needs the variant '{}', which this build lacks",
                                   call.label(), call.variant));
    }
    for (const auto& [name, variant] : family.variants) {
      if (call.variant.empty() || name == call.variant) {
        plan.push_back(call.configuration(family, variant));
      }
    }
  }
  return plan;
}

Plan replay_plan(const Registry& registry, const std::vector<CapturedCall>& calls) {
  Plan plan;
  for (const CapturedCall& call : calls) {
    const Family& family = family_of(registry, call);
    const Params params = call.configuration(family, family.variants.begin()->second).params;
    for (const Variant* variant : family.variants_for(params)) {
      plan.push_back(call.configuration(family, *variant));
      if (!call.tight_bits.empty()) {
        plan.push_back(call.configuration(family, *variant, {{"bits", call.tight_bits}}));
      }
    }
  }
  return plan;
}

}  // namespace cubscope
