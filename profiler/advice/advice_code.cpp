#include "profiler/advice/advice_code.hpp"

#include <fmt/format.h>

namespace cubscope::code {
namespace {

/// The driver's pool serves any stream, thread and device, and gives memory back when that is
/// short.
constexpr std::string_view pool_allocator =
    R"(// Once, outside any function. The pool's first use takes some milliseconds.
struct PoolAllocator {
  using value_type = char;
  cudaStream_t stream;
  char* allocate(std::size_t bytes) const {
    int device = 0;
    cudaMemPool_t pool = nullptr;
    unsigned long long keep_all = ~0ULL;
    void* memory = nullptr;
    if (cudaGetDevice(&device) || cudaDeviceGetMemPool(&pool, device) ||
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all) ||
        cudaMallocAsync(&memory, bytes, stream)) {
      throw std::bad_alloc();
    }
    return static_cast<char*>(memory);
  }
  void deallocate(char* memory, std::size_t) const { cudaFreeAsync(memory, stream); }
};)";

std::string sort_name(const CallSpec& spec, std::string_view start) {
  return concat(start, spec.has_values ? "Pairs" : "Keys",
                spec.descending.need() ? "Descending" : "");
}

/// `pattern` for the keys, and again for any values: {0} is "key" or "value".
std::string for_arrays(const CallSpec& spec, const char* pattern, const char* between = ", ") {
  const auto of = [&](const char* array) { return fmt::format(fmt::runtime(pattern), array); };
  return spec.has_values ? concat(of("key"), between, of("value")) : of("key");
}

/// "int16", which NumPy, PyTorch and <cstdint> all build on.
std::string integer_name(KeyType type) {
  return concat(is_signed_integer(type) ? "int" : "uint", bit_width(type));
}

/// A call stands alone, for the check that the site has around its own. Thrust's has no phases
/// yet, and waits.
std::string two_phases(const CallSpec& spec, const std::string& call,
                       const std::string& before = "", const std::string& after = "") {
  const bool is_cub = spec.library.known() == Library::cub;
  if (is_cub && before.empty() && after.empty()) {
    return call;
  }
  return concat("// On raw pointers, in both of CUB's phases: a null scratch only sets bytes.\n",
                before, "CubDebugExit(", call, ");", after,
                is_cub ? ""
                       : "\nif (scratch) CubDebugExit(cudaStreamSynchronize(stream));  "
                         "// As Thrust does.");
}

}  // namespace

std::string other_bits(const CallSpec& spec, BitRange bits) {
  return fmt::format("{}(..., n, {}, {}, stream)", sort_name(spec, "cub::DeviceRadixSort::Sort"),
                     bits.begin, bits.end);
}

std::string other_count(const CallSpec& spec, std::string_view type) {
  return fmt::format("{}(..., {}(n), ...)", sort_name(spec, "cub::DeviceRadixSort::Sort"), type);
}

std::string narrower_key(const CallSpec& spec, KeyType key) {
  const bool takes_bits =
      spec.algorithm == Algorithm::radix_sort && spec.library.need() == Library::cub;
  return fmt::format(
      "using Key = std::{}_t;  // For every array of these keys.\n\n{}", integer_name(key),
      takes_bits ? other_bits(spec, {0, bit_width(key)}) : "...;  // The call, as it is.");
}

std::string radix_sort(const CallSpec& spec, BitRange bits) {
  const auto call = [&](const char* arrays) {
    return fmt::format("{}(scratch, bytes, {}, n, {}, {}, stream)",
                       sort_name(spec, "cub::DeviceRadixSort::Sort"), for_arrays(spec, arrays),
                       bits.begin, bits.end);
  };
  if (spec.buffers.need() == Buffers::separate) {
    return two_phases(spec, call("{0}s_in, {0}s_out"));
  }
  return two_phases(
      spec, call("{0}_pair"),
      for_arrays(spec, "cub::DoubleBuffer {0}_pair({0}s, spare_{0}s);  // Another n {0}s.\n", ""),
      for_arrays(spec,
                 "\nif ({0}_pair.Current() != {0}s) CubDebugExit(cudaMemcpyAsync({0}s, "
                 "spare_{0}s, n * sizeof(*{0}s), cudaMemcpyDefault, stream));",
                 ""));
}

std::string merge_sort(const CallSpec& spec) {
  const Buffers buffers = spec.buffers.need();
  const char* in_place = buffers == Buffers::in_place ? "{0}s" : "{0}_buffers.Current()";
  const bool copies = buffers == Buffers::separate;
  return two_phases(spec, fmt::format("cub::DeviceMergeSort::StableSort{}{}(scratch, bytes, {}, n, "
                                      "cuda::std::{}<>(), stream)",
                                      spec.has_values ? "Pairs" : "Keys", copies ? "Copy" : "",
                                      for_arrays(spec, copies ? "{0}s_in, {0}s_out" : in_place),
                                      spec.descending.need() ? "greater" : "less"));
}

std::string sort_and_gather(const CallSpec& spec) {
  struct Arrays {
    const char* from;
    const char* to;
    const char* after;
  };
  constexpr auto by_buffers = std::to_array<Arrays>({
      {"{0}s_in", "{0}s_out", ""},
      {"{0}s", "spare_{0}s",
       "\nif (scratch) thrust::copy(in_stream, spare_{0}s, spare_{0}s + n, {0}s);"},
      {"{0}_buffers.Current()", "{0}_buffers.Alternate()",
       "\nif (scratch) {0}_buffers.selector ^= 1;"},
  });
  const Arrays& arrays = by_buffers.at(static_cast<std::size_t>(spec.buffers.need()));
  const auto both = [&](const char* array) {
    return fmt::format(fmt::runtime(concat(arrays.from, ", ", arrays.to)), array);
  };
  return two_phases(spec,
                    fmt::format("{}(scratch, bytes, {}, indices, order, n, {}, {}, stream)",
                                sort_name(spec, "cub::DeviceRadixSort::Sort"), both("key"),
                                spec.bits.need().begin, spec.bits.need().end),
                    "// indices and order are new arrays of n std::uint32_t, so n is below 2^32.\n"
                    "const auto in_stream = thrust::cuda::par_nosync.on(stream);\n"
                    "if (scratch) thrust::sequence(in_stream, indices, indices + n);\n",
                    concat("\nif (scratch) thrust::gather(in_stream, order, order + n, ",
                           both("value"), ");", for_arrays(spec, arrays.after, "")));
}

std::string own_sort(const CallSpec& spec) {
  const auto call = [&](const char* arrays) {
    return fmt::format("{}(scratch, bytes, {}, n, stream)",
                       sort_name(spec, "cubscope::DeviceSort::Sort"), for_arrays(spec, arrays));
  };
  if (spec.buffers.need() == Buffers::double_buffer) {
    return two_phases(spec, call("{0}_buffers.Current(), {0}_buffers.Alternate()"), "",
                      for_arrays(spec, "\nif (scratch) {0}_buffers.selector ^= 1;", ""));
  }
  return two_phases(
      spec, call(spec.buffers.need() == Buffers::in_place ? "{0}s, {0}s" : "{0}s_in, {0}s_out"));
}

std::string segmented_sort(const CallSpec& spec, std::string_view function,
                           std::optional<BitRange> bits) {
  return fmt::format("{}(..., n, segments, begins, ends, {}stream)", sort_name(spec, function),
                     bits ? concat(bits->begin, ", ", bits->end, ", ") : "");
}

std::string sum_by_threads(const CallSpec& spec) {
  // Without a sign, so that a sum wraps as CUB's does.
  return fmt::format(
      "// With CUB 2.4 or later, and --extended-lambda. The call for the scratch's size goes.\n"
      "cub::DeviceFor::Bulk(segments, [=] __device__(int s) {{\n"
      "  std::uint{}_t sum = 0;\n"
      "  for (auto i = begins[s]; i < ends[s]; ++i) sum += in[i];\n"
      "  out[s] = sum;\n"
      "}}, stream)",
      bit_width(spec.key.need()));
}

std::string sum_by_calls() {
  return R"(// On raw pointers, in both of CUB's phases: a null scratch only sets bytes.
std::vector<std::decay_t<decltype(*begins)>> from(segments), to(segments);
if (scratch) {
  const std::size_t size = segments * sizeof(*begins);
  CubDebugExit(cudaMemcpyAsync(from.data(), begins, size, cudaMemcpyDefault, stream));
  CubDebugExit(cudaMemcpyAsync(to.data(), ends, size, cudaMemcpyDefault, stream));
  CubDebugExit(cudaStreamSynchronize(stream));
  for (std::size_t s = 0; s < from.size(); ++s) {
    const auto length = to[s] > from[s] ? to[s] - from[s] : 0;
    CubDebugExit(cub::DeviceReduce::Sum(scratch, bytes, in + from[s], out + s, length, stream));
  }
} else {
  // Its scratch grows no more past this many items.
  CubDebugExit(cub::DeviceReduce::Sum(scratch, bytes, in, out, decltype(*ends - *begins)(1 << 30)));
})";
}

std::string kept_scratch(const CallSpec& spec) {
  const std::string policy = "thrust::cuda::par(PoolAllocator{stream}).on(stream)";
  const std::string for_cub =
      R"(char* scratch = PoolAllocator{stream}.allocate(allocated);  // For its cudaMalloc, of as many bytes.
...;  // The call, as it is.
CubDebugExit(cudaDeviceSynchronize());  // These two for its cudaFree, which waits too.
PoolAllocator{stream}.deallocate(scratch, allocated);)";
  if (spec.library.known() == Library::thrust) {
    return fmt::format(
        "{}\n\n// As the first argument of Thrust's call, in place of any policy that it has.\n{}",
        pool_allocator,
        spec.name.known() ? concat(spec.name.need(), '(', policy, ", ...)") : policy);
  }
  return concat(pool_allocator, "\n\n",
                spec.library.known()
                    ? ""
                    : concat("// If the call is Thrust's, its first argument becomes\n// ", policy,
                             ". If it is CUB's:\n"),
                for_cub);
}

std::string call_in_python(const CallSpec& spec) {
  const char* const of_operator = spec.algorithm == Algorithm::top_k ? "torch.topk" : "torch.sort";
  const std::string function = spec.is_users_line ? spec.name.need() : of_operator;
  const char* const with_values = spec.language == Language::torch ? "values, indices" : "values";
  return concat(function.ends_with("argsort") ? "indices" : with_values, " = ", function,
                "(keys, ...)");
}

std::string own_call_in_python(const CallSpec& spec) {
  std::string call = call_in_python(spec);
  return concat("import cubscope.", spec.language == Language::torch ? "torch" : "cupy", '\n',
                call.insert(call.find("= ") + 2, "cubscope."));
}

std::string narrower_key_in_python(const CallSpec& spec, KeyType key) {
  std::string call = call_in_python(spec);
  call.insert(call.find(", ..."), concat(".to(torch.", python_type(key), ')'));
  return call.starts_with("values") ? call + "\nvalues = values.to(keys.dtype)" : call;
}

std::string python_type(KeyType type) {
  return is_float(type) ? concat(type == KeyType::bf16 ? "bfloat" : "float", bit_width(type))
                        : integer_name(type);
}

}  // namespace cubscope::code
