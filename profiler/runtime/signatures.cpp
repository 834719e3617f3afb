#include "profiler/runtime/signatures.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "probe/kernel_names.hpp"
#include "probe/type_names.hpp"
#include "profiler/runtime/cub_kernels.hpp"
#include "profiler/runtime/torch_kernels.hpp"

namespace cubscope {
namespace {

/// Empty if no alternative has that many parameters.
std::vector<std::string_view> roles_for(const Signature& signature, std::size_t parameters) {
  for (const std::string_view form : split_outside_brackets(signature.parameters, ',')) {
    std::vector<std::string_view> roles = split_outside_brackets(form, ' ');
    const auto least = static_cast<std::size_t>(std::ranges::find(roles, "|") - roles.begin());
    std::erase(roles, "|");
    if (parameters >= least && parameters <= roles.size()) {
      roles.resize(parameters);
      return roles;
    }
  }
  return {};
}

void set_name(OperandTypes::Name& name, std::string_view type) {
  const std::optional<KeyType> known = key_type_named(type);
  (known ? name_of(*known) : class_name_of(type)).copy(name.data(), name.size() - 1);
}

void set_value_type(OperandTypes& types, std::string_view type) {
  if (class_name_of(type) == "NullType") {
    return;
  }
  types.has_value_array = type != "iterator";
  if (class_name_of(type) == "OpaqueType") {
    // PyTorch sorts all values of one size as one type.
    const auto bytes =
        static_cast<std::uint32_t>(std::stoul(std::string(first_template_argument(type))));
    types.value = {bytes, bytes};
    return set_name(types.value_name, concat(bytes, " bytes"));
  }
  set_name(types.value_name, type);
  types.value = layout_of_builtin(type).value_or(TypeLayout{});
}

bool is_libraries(std::string_view type, std::initializer_list<std::string_view> names) {
  const std::string_view scope = type.substr(0, type.find('<'));
  const bool is_cccl = scope.starts_with("cuda::std::") || scope.starts_with("std::") ||
                       scope.find("cub::") != std::string::npos ||
                       scope.find("thrust::") != std::string::npos;
  return is_cccl && std::ranges::count(names, class_name_of(type)) != 0;
}

/// `plus<short>` or `less<int>` would convert other keys first.
bool is_operator_on(std::optional<KeyType> key, std::string_view type,
                    std::initializer_list<std::string_view> names) {
  const std::string_view operand = first_template_argument(type);
  return key && is_libraries(type, names) &&
         (operand.empty() || operand == "void" || key_type_named(operand) == key);
}

/// Gives each argument that can be read its place. False if a size is not its type's.
bool place_arguments(LibraryKernel& kernel, const ByArgument<std::string_view>& types,
                     const ByArgument<LibraryKernel::Place>& places) {
  for (std::size_t i = 0; i < static_cast<std::size_t>(Argument::op); ++i) {
    const auto role = static_cast<Argument>(i);
    const std::string_view type = types[role].value_or("");
    const bool is_number = role >= Argument::count;
    const std::optional<KeyType> number = key_type_named(type);
    if (type.empty() || (!is_number && !pointee_of(type))) {
      continue;
    }
    if (is_number && (!number || is_float(*number))) {
      return false;
    }
    if (places[role].value_or(LibraryKernel::Place{}).bytes !=
        (number ? byte_width(*number) : sizeof(void*))) {
      return false;
    }
    kernel.places[role] = places[role];
  }
  return true;
}

OperandTypes operand_types(const ByArgument<std::string_view>& types) {
  using enum Argument;
  const auto element = [&](Argument role) {
    return pointee_of(types[role].value_or("")).value_or("");
  };
  OperandTypes found;
  found.name_key(element(keys_in));
  // The same place holds a reduction's transform.
  const bool takes_keys_whole =
      !types[decomposer] || is_libraries(types[decomposer].value_or(""),
                                         {"identity_decomposer_t", "__identity", "identity"});
  found.key = takes_keys_whole ? key_type_named(element(keys_in)) : std::nullopt;
  if (types[values_in]) {
    set_value_type(found, element(values_in).empty() ? "iterator" : element(values_in));
  }
  found.offset = element(begins) == element(ends) ? key_type_named(element(begins)) : std::nullopt;
  if (const std::optional<KeyType> counted = key_type_named(types[count].value_or(""))) {
    found.count_bits = static_cast<std::uint8_t>(bit_width(*counted));
  }
  found.is_sum = found.key && found.key == key_type_named(element(keys_out)) &&
                 is_operator_on(found.key, types[op].value_or(""), {"plus", "Sum"}) &&
                 (!types[initial] || key_type_named(types[initial].value_or("")) == found.key);
  return found;
}

/// Its outputs may be of other types than its inputs, and its order is in its comparator.
void describe_merge_sort(OperandTypes& found, const ByArgument<std::string_view>& types,
                         std::size_t comparator_bytes) {
  using enum Argument;
  const auto differ = [&](Argument in, Argument out) {
    return pointee_of(types[in].value_or("")) != pointee_of(types[out].value_or(""));
  };
  if (differ(keys_in, keys_out)) {
    found.key.reset();
  }
  if (differ(values_in, values_out)) {
    found.has_value_array = false;
    found.value = {};
  }
  const std::string_view order = types[comparator].value_or("");
  found.descending = is_operator_on(found.key, order, {"greater"});
  if (found.descending || is_operator_on(found.key, order, {"less"})) {
    found.comparator = Comparator::by_value;
  } else if (comparator_bytes == 1) {
    found.comparator = Comparator::stateless;
  }
}

void decode(LibraryKernel& kernel, const Signature& signature, const TemplateFunction& function,
            std::span<const std::size_t> parameter_bytes) {
  const std::vector<std::string_view> roles = roles_for(signature, function.parameters.size());
  if (roles.empty() || roles.size() != parameter_bytes.size()) {
    return;
  }
  ByArgument<std::string_view> types;
  ByArgument<LibraryKernel::Place> places;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (const std::optional<Argument> role = from_name<Argument>(roles[i])) {
      types[*role] = function.parameters[i];
      places[*role] = {i, parameter_bytes[i]};
    }
  }
  const auto index = static_cast<std::size_t>(signature.order);
  const std::string_view order =
      index < function.template_arguments.size() ? function.template_arguments[index] : "";
  const bool descends = order == "true" || order.ends_with("SortOrder)1");
  const bool knows_order = descends || order == "false" || order.ends_with("SortOrder)0");
  if ((signature.order >= 0 && !knows_order) || !place_arguments(kernel, types, places)) {
    kernel.places = {};
    return;
  }
  kernel.types = operand_types(types);
  kernel.types.descending = descends;
  const auto bytes_of = [&](Argument role) {
    return places[role].value_or(LibraryKernel::Place{}).bytes;
  };
  if (types[Argument::comparator]) {
    describe_merge_sort(kernel.types, types, bytes_of(Argument::comparator));
  }
  if (kernel.types.is_sum && types[Argument::initial]) {
    kernel.types.is_sum =
        bytes_of(Argument::initial) == byte_width(kernel.types.key.value_or(KeyType::u8));
    kernel.places[Argument::initial] =
        kernel.types.is_sum ? places[Argument::initial] : std::nullopt;
  }
  kernel.has_segment_a_block = signature.has_segment_a_block;
  // PyTorch's offsets of rows are their length, and then the first row's number.
  const std::string_view offsets = types[Argument::begins].value_or("");
  if (offsets.starts_with("at::native::") && class_name_of(offsets) == "offset_t" &&
      bytes_of(Argument::begins) == 2 * sizeof(int)) {
    kernel.algorithm = Algorithm::row_sort;
    kernel.has_segment_a_block = false;
    kernel.places[Argument::row_length] = {
        places[Argument::begins].value_or(LibraryKernel::Place{}).index, sizeof(int)};
  }
}

/// Thrust's own kernels all have one name, and the class that does the work as their first
/// argument.
void name_by_agent(LibraryKernel& kernel, std::string_view symbol) {
  symbol.remove_prefix(symbol.find("_kernel_agent"));
  if (const std::size_t end = symbol.find("Agent"); end != std::string_view::npos) {
    const std::size_t begin = symbol.find_last_of("0123456789", end) + 1;
    kernel.api = kernel.name = concat("thrust::", symbol.substr(begin, end - begin), "Agent");
    kernel.step = kernel.name == "thrust::InitAgent" ? Step::set_up : Step::main;
  }
}

}  // namespace

void OperandTypes::name_key(std::string_view type) { set_name(key_name, type); }

void OperandTypes::complete(const OperandTypes& more) {
  if (key_name.front() == 0 && more.key_name.front() != 0) {
    *this = more;
  } else if (value_name.front() == 0) {
    value_name = more.value_name;
    has_value_array = more.has_value_array;
    value = more.value;
  }
}

Arguments LibraryKernel::read(const void* const* parameters, std::uint32_t blocks) const {
  Arguments arguments;
  for (std::size_t i = 0; parameters != nullptr && i < places.values.size(); ++i) {
    if (const std::optional<Place>& place = places.values.at(i)) {
      std::memcpy(&arguments.values.at(i).emplace(), parameters[place->index], place->bytes);
    }
  }
  if (has_segment_a_block) {
    arguments[Argument::segments] = arguments[Argument::segments].value_or(blocks);
  }
  if (const std::optional<std::uint64_t> length = arguments[Argument::row_length]) {
    arguments[Argument::rows] = arguments[Argument::rows].value_or(blocks);
    arguments[Argument::count] = arguments[Argument::rows].value_or(0) * *length;
    const Place keys = places[Argument::keys_in].value_or(Place{});
    if (tensor_index_bytes != 0 &&
        !has_packed_rows(parameters[keys.index], tensor_index_bytes, arguments)) {
      arguments[Argument::keys_in].reset();
    }
  }
  return arguments;
}

bool may_be_library_kernel(const char* symbol) {
  return std::strstr(symbol, "3cub") != nullptr || std::strstr(symbol, "6thrust") != nullptr ||
         may_be_torch_kernel(symbol);
}

std::optional<LibraryKernel> identify_kernel(const std::string& symbol,
                                             std::span<const std::size_t> parameter_bytes) {
  const std::optional<std::string> name = library_kernel_name(symbol);
  if (!name) {
    return identify_torch_kernel(symbol, parameter_bytes);
  }
  // CUB launches some of its kernels through Thrust's types, whoever calls it.
  LibraryKernel kernel{name->substr(0, name->find(' '))};
  kernel.api = kernel.name;
  if (const Signature* signature = name->starts_with("cub") ? signature_of(symbol) : nullptr) {
    kernel.api = concat("cub::", signature->api);
    kernel.algorithm = signature->algorithm;
    kernel.step = signature->step;
    kernel.is_never_last = only_prepares(*signature);
    // With -rdc, a kernel on local types has a prefix.
    const std::string function = demangled(symbol.substr(symbol.find("_ZN")));
    decode(kernel, *signature, parse_template_function(function), parameter_bytes);
  } else if (kernel.name.find("_kernel_agent") != std::string::npos) {
    name_by_agent(kernel, symbol);
  }
  kernel.is_never_last |= kernel.step == Step::set_up || kernel.step == Step::clear;
  place_scratch(kernel, parameter_bytes);
  return kernel;
}

}  // namespace cubscope
