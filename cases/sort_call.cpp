#include <algorithm>

#include "cases/sort_values.hpp"

namespace cubscope {
namespace {

std::string declare_value(ValueLayout layout) {
  if (layout.bytes == 0) {
    return "using Value = cub::NullType;";
  }
  const std::size_t word_bytes = std::min(layout.alignment, sizeof(std::uint64_t));
  const std::string word = concat("std::uint", 8 * word_bytes, "_t");
  return layout.bytes == word_bytes ? concat("using Value = ", word, ';')
                                    : concat("struct alignas(", layout.alignment, ") Value { ",
                                             word, " words[", layout.bytes / word_bytes, "]; };");
}

}  // namespace

Call sort_call(const Params& params, const char* header, const char* function,
               const std::vector<Call::Operand>& more) {
  const ValueLayout layout = value_layout(params);
  Call call{.headers = {header},
            .operands = {{"const Key*", "keys_in"}, {"Key*", "keys_out"}},
            .function = concat(function, layout.bytes != 0 ? "Pairs" : "Keys",
                               is_descending(params) ? "Descending" : "")};
  call.alias("Key", params.type());
  call.types.push_back(declare_value(layout));
  if (layout.bytes != 0) {
    call.operands.insert(call.operands.end(),
                         {{"const Value*", "values_in"}, {"Value*", "values_out"}});
  }
  call.operands.insert(call.operands.end(), more.begin(), more.end());
  return call;
}

Binding SortArrays::binding() const {
  return {{{"keys_in", word_of(keys_in.data)},
           {"keys_out", word_of(keys_out.data)},
           {"values_in", word_of(values_in.data)},
           {"values_out", word_of(values_out.data)},
           {"n", keys_in.size}}};
}

}  // namespace cubscope
