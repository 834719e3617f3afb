#include "profiler/runtime/torch_kernels.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "probe/kernel_names.hpp"
#include "probe/type_names.hpp"

namespace cubscope {
namespace {

struct TorchSignature {
  std::string_view kernel;
  Step step;
  Algorithm algorithm = Algorithm::other;
  /// An `Argument`'s name, or _, for each of its first parameters.
  std::string_view parameters;
  std::size_t parameter_count = 0;
};

// PyTorch 2.11. One kernel of each call has the input and its shape.
constexpr auto torch_signatures = [] {
  using enum Step;
  using enum Algorithm;
  constexpr std::string_view in_place = "keys_in rows row_length stride _ _ comparator";
  constexpr std::string_view gather = "keys_in row_length k descends rows stride";
  return std::to_array<TorchSignature>({
      {"bitonicSortKVInPlace", only, row_sort, in_place, 7},
      {"warpMergeSortKVInPlace", only, row_sort, in_place, 8},
      {"radixSortKVInPlace", only, row_sort, "keys_in rows row_length stride _ _ descends", 7},
      {"fill_reverse_indices_kernel", only},
      {"fill_index_and_segment_kernel", only},
      {"sort_postprocess_kernel", only, row_sort, "keys_in _ _ _ rows row_length", 6},
      {"sbtopk::gatherTopK", only, top_k, gather, 11},
      {"mbtopk::fill", first},
      {"mbtopk::computeBlockDigitCounts", later},
      {"mbtopk::computeDigitCumSum", later},
      {"mbtopk::computeBlockwiseWithinKCounts", later},
      {"mbtopk::computeBlockwiseKthCounts", later},
      {"mbtopk::gatherTopK", only, top_k, gather, 16},
  });
}();

/// at::cuda::detail::TensorInfo
template <class Index>
struct TensorInfo {
  static constexpr int most_dims = 25;

  const void* data;
  std::array<Index, most_dims> sizes;  ///< 1 for the dimension of the rows.
  std::array<Index, most_dims> strides;
  int dims;
};

template <class Index>
bool are_packed(const void* bytes, std::uint64_t row_length, std::uint64_t items) {
  TensorInfo<Index> tensor{};
  std::memcpy(&tensor, bytes, sizeof(tensor));
  std::uint64_t packed = row_length;
  for (auto dim = static_cast<std::size_t>(std::clamp(tensor.dims, 0, tensor.most_dims));
       dim-- != 0;) {
    packed *= tensor.strides.at(dim) == packed ? tensor.sizes.at(dim) : 1;
  }
  return packed == items;
}

/// False if the parameter is not what its role needs.
bool place_keys(LibraryKernel& kernel, std::string_view type, std::size_t bytes) {
  const bool is_tensor = class_name_of(type) == "TensorInfo";
  const std::string_view key =
      is_tensor ? first_template_argument(type) : pointee_of(type).value_or("");
  kernel.types.name_key(key);
  kernel.types.key = key_type_named(key);
  if (is_tensor) {
    kernel.tensor_index_bytes = bytes == sizeof(TensorInfo<std::uint32_t>) ? 4 : 8;
    return bytes == sizeof(TensorInfo<std::uint32_t>) || bytes == sizeof(TensorInfo<std::uint64_t>);
  }
  return !key.empty() && bytes == sizeof(void*);
}

bool place_parameters(LibraryKernel& kernel, std::string_view roles,
                      const std::vector<std::string_view>& types,
                      std::span<const std::size_t> bytes) {
  const std::vector<std::string_view> names = split_outside_brackets(roles, ' ');
  bool fits = true;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::optional<Argument> role = from_name<Argument>(names[i]);
    if (role == Argument::keys_in) {
      fits &= place_keys(kernel, types[i], bytes[i]);
      kernel.places[*role] = {i, sizeof(void*)};
    } else if (role == Argument::comparator) {
      kernel.types.descending = class_name_of(types[i]) == "GTOp";
    } else if (role) {
      const std::optional<KeyType> number = key_type_named(types[i]);
      fits &= role == Argument::descends
                  ? types[i] == "bool" && bytes[i] == 1
                  : number && !is_float(*number) && byte_width(*number) == bytes[i];
      kernel.places[*role] = {i, bytes[i]};
    }
  }
  return fits;
}

}  // namespace

bool may_be_torch_kernel(const char* symbol) {
  constexpr std::string_view scope = "_ZN2at6native";
  return std::strncmp(symbol, scope.data(), scope.size()) == 0 &&
         (std::strstr(symbol, "btopk") != nullptr || std::strstr(symbol, "Sort") != nullptr);
}

std::optional<LibraryKernel> identify_torch_kernel(const std::string& symbol,
                                                   std::span<const std::size_t> parameter_bytes) {
  const std::vector<std::string_view> parts = name_parts(symbol);
  if (!may_be_torch_kernel(symbol.c_str()) || parts.size() < 3) {
    return std::nullopt;
  }
  const std::string_view scope = parts.end()[-2];
  const bool is_of_topk = scope.ends_with("btopk");
  const std::string name = is_of_topk ? concat(scope, "::", parts.back()) : concat(parts.back());
  const auto* const signature = std::ranges::find(torch_signatures, name, &TorchSignature::kernel);
  if (signature == torch_signatures.end()) {
    return std::nullopt;
  }
  const LibraryKernel unread{.name = "at::" + name,
                             .api = is_of_topk ? "torch.topk" : "torch.sort",
                             .algorithm = signature->algorithm,
                             .step = signature->step,
                             .numbers_rows = name == "fill_reverse_indices_kernel"};
  LibraryKernel kernel = unread;
  const std::string function = demangled(symbol);
  const std::vector<std::string_view> types = parse_template_function(function).parameters;
  const bool is_read = types.size() == signature->parameter_count &&
                       types.size() == parameter_bytes.size() &&
                       place_parameters(kernel, signature->parameters, types, parameter_bytes);
  return is_read ? kernel : unread;
}

bool has_packed_rows(const void* tensor, std::size_t index_bytes, const Arguments& arguments) {
  const std::uint64_t length = arguments[Argument::row_length].value_or(0);
  const auto check = index_bytes == 4 ? are_packed<std::uint32_t> : are_packed<std::uint64_t>;
  return arguments[Argument::stride] == 1U &&
         check(tensor, length, arguments[Argument::count].value_or(0));
}

}  // namespace cubscope
