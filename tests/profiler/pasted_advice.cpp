#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include "profiler/advice/alternatives.hpp"

// `pasted_advice FILE` writes a CUDA program that has each call below, and in its place the code of
// each alternative to it, and compares them. Python's pairs go to the standard output. It fails,
// and so does the build, if some kind of alternative replaces none of the calls.

namespace {

using namespace cubscope;

struct Data {
  const char* type;
  KeyType key;
  int bits;
  bool pairs;
  bool descending;
};

// The first takes an odd number of passes.
constexpr Data signed_keys{"int", KeyType::i32, 20, false, false};
constexpr Data narrow_pairs{"unsigned", KeyType::u32, 13, true, true};
constexpr Data float_keys{"float", KeyType::f32, 6, false, false};
constexpr Data wrapping_items{"int", KeyType::i32, 31, false, false};

struct Call {
  Data data{};
  CallSpec spec;
  std::string function;
  std::string arguments;  ///< What `...` stands for.
  std::string rest;
  bool returns_result = false;

  [[nodiscard]] bool is_thrust() const { return function.starts_with("thrust::"); }

  [[nodiscard]] std::string text() const {
    return fmt::format("{}({}{}{})", function, is_thrust() ? "thrust::cuda::par.on(stream), " : "",
                       arguments, rest);
  }
};

CallSpec spec_for(Data data, Algorithm algorithm, Library library, Buffers buffers) {
  CallSpec spec{algorithm};
  spec.library = library;
  spec.key = data.key;
  spec.has_values = data.pairs;
  // No code depends on their size, and large ones get every kind of advice.
  spec.value_bytes = data.pairs ? 16 : 0;
  spec.descending = data.descending;
  spec.bits = BitRange{0, bit_width(data.key)};
  spec.count_bits = 32;
  spec.buffers = buffers;
  spec.is_plain_sum = algorithm == Algorithm::segmented_reduce;
  spec.has_callers_arrays = true;
  spec.most_items = 1'500'000;
  spec.needed_bits = low_bits(is_float(data.key) ? 32 : data.bits);
  spec.magnitude_bits = data.bits;
  spec.has_nan = false;
  return spec;
}

void add_sorts(std::vector<Call>& calls, Data data) {
  using enum Algorithm;
  using enum Buffers;
  const std::string kind = data.pairs ? "Pairs" : "Keys";
  const std::string name = kind + (data.descending ? "Descending" : "");
  const std::string order = data.descending ? "cuda::std::greater<>()" : "pasted::Less()";
  const auto add = [&](Algorithm algorithm, Buffers buffers, const std::string& function,
                       const std::string& rest) {
    const auto arrays = std::to_array<std::array<const char*, 2>>({
        {"keys_in, keys_out", "keys_in, keys_out, values_in, values_out"},
        {"keys", "keys, values"},
        {"key_buffers", "key_buffers, value_buffers"},
    });
    const char* given = arrays.at(static_cast<std::size_t>(buffers)).at(data.pairs ? 1 : 0);
    calls.push_back({data, spec_for(data, algorithm, Library::cub, buffers), "cub::" + function,
                     concat("scratch, bytes, ", given), concat(", n, ", rest, ", stream")});
  };
  for (const Buffers buffers : {separate, double_buffer}) {
    add(radix_sort, buffers, "DeviceRadixSort::Sort" + name, "0, 8 * sizeof(Key)");
    if (!is_float(data.key)) {
      add(segmented_radix_sort, buffers, "DeviceSegmentedRadixSort::Sort" + name,
          "segments, begins, ends, 0, 32");
      add(segmented_sort, buffers, "DeviceSegmentedSort::Sort" + name, "segments, begins, ends");
    }
  }
  add(merge_sort, separate, concat("DeviceMergeSort::Sort", kind, "Copy"), order);
  if (data.pairs) {
    calls.back().arguments = "scratch, bytes, keys_in, values_in, keys_out, values_out";
  }
  add(merge_sort, in_place, "DeviceMergeSort::Sort" + kind, order);
  calls.push_back({data, spec_for(data, radix_sort, Library::thrust, in_place),
                   data.pairs ? "thrust::sort_by_key" : "thrust::sort",
                   data.pairs ? "keys, keys + n, values" : "keys, keys + n",
                   data.descending ? ", thrust::greater<Key>()" : ""});
  if (!data.pairs) {
    // One of Thrust's that was inlined.
    Call inlined = calls.back();
    inlined.rest = ", " + order;
    inlined.spec.algorithm = merge_sort;
    inlined.spec.library = std::nullopt;
    calls.push_back(inlined);
  }
}

void add_allocating_calls(std::vector<Call>& calls) {
  const auto add = [&](const std::string& function, const char* arguments, bool returns = false) {
    Call& call = calls.emplace_back();
    call.data = signed_keys;
    call.function = function;
    call.arguments = arguments;
    call.returns_result = returns;
    call.spec.allocates_scratch = true;
    call.spec.library = call.is_thrust() ? Library::thrust : Library::cub;
    call.spec.name = function;
  };
  add("thrust::sort",
      "thrust::make_reverse_iterator(keys + n), thrust::make_reverse_iterator(keys)");
  add("thrust::reduce", "in, in + n, 100LL", true);
  add("thrust::exclusive_scan", "in, in + n, out, 100");
  add("thrust::reduce_by_key", "in, in + n, values_in, out, values_out");
  add("thrust::transform_reduce", "in, in + n, pasted::Odd(), 5, thrust::plus<int>()", true);
  calls.back().spec.name = std::nullopt;
  add("cub::DeviceScan::InclusiveSum", "scratch, bytes, in, out, n, stream");
  calls.push_back(calls.back());
  calls.back().spec.library = std::nullopt;
}

std::vector<Call> all_calls() {
  std::vector<Call> calls;
  for (const Data data : {signed_keys, narrow_pairs, float_keys}) {
    add_sorts(calls, data);
  }
  calls.push_back(
      {wrapping_items,
       spec_for(wrapping_items, Algorithm::segmented_reduce, Library::cub, Buffers::separate),
       "cub::DeviceSegmentedReduce::Sum",
       "scratch, bytes, in, out, segments, begins, ends, stream"});
  add_allocating_calls(calls);
  return calls;
}

class Program {
 public:
  void add(const Call& call, const Alternative& alternative) {
    const std::size_t blank = alternative.code.find("\n\n");
    const bool defines = blank != std::string::npos;
    std::string body = alternative.code.substr(defines ? blank + 2 : 0);
    const bool keeps_call = body.find("...;") != std::string::npos;
    boost::replace_first(body, "...;", call.text() + ';');
    boost::replace_first(body, "...", call.arguments);
    boost::replace_first(body, ", ...", boost::erase_first_copy(call.rest, ", n"));
    if (alternative.kind == "kept_scratch" && !keeps_call && !call.spec.name.known()) {
      body = fmt::format("{}(\n{}, {})", call.function, body, call.arguments);
    }
    const bool is_one_phase = call.is_thrust() && (keeps_call || call.spec.allocates_scratch);
    if (!call.is_thrust() && call.spec.allocates_scratch) {
      body = fmt::format("if (!scratch) {{\n{};\n}} else {{\n{}\n}}", call.text(), body);
    }
    const std::string original = define(call, "", call.text(), call.is_thrust());
    const std::string replacement =
        define(call, defines ? alternative.code.substr(0, blank) : "", body, is_one_phase);
    // Not every CUB has it.
    const bool is_newer = body.find("DeviceFor") != std::string::npos;
    comparisons_ += fmt::format(
        "{}  pasted::compare(\"{} for {} of {}\", {}, {}, {{cubscope::Buffers({}), {}, {}}});\n{}",
        is_newer ? "#if CUB_VERSION >= 200400\n" : "", alternative.kind, call.text(),
        call.data.type, original, replacement,
        static_cast<int>(call.spec.buffers.known().value_or(Buffers::separate)), call.data.bits,
        call.is_thrust(), is_newer ? "#endif\n" : "");
  }

  [[nodiscard]] std::string text() const {
    return fmt::format("#include \"tests/profiler/pasted_frame.cuh\"\n\n{}int main() {{\n{}}}\n",
                       functions_, comparisons_);
  }

 private:
  /// Gives its name.
  std::string define(const Call& call, const std::string& definitions, const std::string& body,
                     bool is_one_phase) {
    const bool is_newer = body.find("DeviceFor") != std::string::npos;
    functions_ += fmt::format(R"(#if CUB_VERSION >= {5}
namespace call_{0} {{
using Key = {1};
namespace inner {{
{2}
void call(pasted::Frame<Key>& frame, [[maybe_unused]] void* scratch, [[maybe_unused]] size_t& bytes) {{
  [[maybe_unused]] Key *keys = pasted::raw(frame.keys_in), *keys_out = pasted::raw(frame.keys_out),
                       *spare_keys = keys_out, *out = keys_out;
  [[maybe_unused]] const Key *keys_in = keys, *in = keys;
  [[maybe_unused]] unsigned *values = pasted::raw(frame.values_in),
                            *values_out = pasted::raw(frame.values_out), *spare_values = values_out;
  [[maybe_unused]] const unsigned* values_in = values;
  [[maybe_unused]] unsigned *indices = pasted::raw(frame.indices), *order = indices + frame.n;
  [[maybe_unused]] auto& key_buffers = frame.key_buffers;
  [[maybe_unused]] auto& value_buffers = frame.value_buffers;
  [[maybe_unused]] const int *begins = pasted::raw(frame.begins), *ends = pasted::raw(frame.ends);
  [[maybe_unused]] const int n = frame.n, segments = frame.begins.size();
  [[maybe_unused]] const size_t allocated = bytes;
  const cudaStream_t stream = frame.stream;
  {3}
{4}
  ;
}}
}}
}}
#endif
)",
                              ++count_, call.data.type, definitions,
                              concat(is_one_phase ? "if (!scratch) return; " : "",
                                     call.returns_result ? "frame.returned =" : ""),
                              body, is_newer ? 200400 : 0);
    return concat("call_", count_, "::inner::call");
  }

  std::string functions_;
  std::string comparisons_;
  int count_ = 0;
};

/// The comparison must be able to fail.
void add_planted_faults(Program& program, const std::vector<Call>& calls) {
  const auto plant = [&](const std::string& function, const char* code) {
    program.add(*std::ranges::find(calls, function, &Call::function),
                {.code = code, .kind = "planted"});
  };
  plant("cub::DeviceMergeSort::SortKeysCopy",
        "cub::DeviceMergeSort::SortKeysCopy(..., n, pasted::Less(), stream);\n"
        "cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, n, pasted::Less(), stream)");
  plant("cub::DeviceRadixSort::SortKeys", "cub::DeviceRadixSort::SortKeys(..., n, 0, 19, stream)");
  plant("thrust::sort",
        "cubscope::DeviceSort::SortKeys(scratch, bytes, keys, keys_out, n, stream)");
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string_view> kinds = alternative_kinds();
  std::set<std::string_view> unused(kinds.begin(), kinds.end());
  const std::vector<Call> calls = all_calls();
  Program program;
  for (const Call& call : calls) {
    std::vector<Alternative> alternatives = alternatives_to(call.spec).offered;
    if (std::optional<Alternative> kept = with_kept_scratch(call.spec)) {
      alternatives.push_back(std::move(*kept));
    }
    for (const Alternative& alternative : alternatives) {
      program.add(call, alternative);
      unused.erase(alternative.kind);
    }
  }
  add_planted_faults(program, calls);
  if (!unused.empty()) {
    throw std::logic_error(fmt::format("no call is replaced by {}", fmt::join(unused, ", ")));
  }
  return argc == 2 && (std::ofstream(argv[1]) << program.text()).flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
