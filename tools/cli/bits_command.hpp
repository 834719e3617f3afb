#pragma once

#include <optional>
#include <string>

#include "bench/input/key_file.hpp"

namespace cubscope {

struct BitsArguments {
  KeySource source;  ///< Without a path, the bounds stand for it.
  std::optional<std::string> min;
  std::optional<std::string> max;
  bool as_json = false;
};

/// `cubscope bits`. Throws `UsageError`.
void bits_command(const BitsArguments& arguments);

}  // namespace cubscope
