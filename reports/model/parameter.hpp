#pragma once

#include <string>
#include <vector>

namespace cubscope {

struct Parameter {
  std::string axis;
  std::string value;

  bool operator==(const Parameter&) const = default;
};

/// "type:u32/n:1024"
inline std::string workload_name(const std::vector<Parameter>& parameters) {
  std::string name;
  for (const Parameter& parameter : parameters) {
    name += (name.empty() ? "" : "/") + parameter.axis + ':' + parameter.value;
  }
  return name;
}

}  // namespace cubscope
