#pragma once

#include <stdexcept>

namespace cubscope {

/// The user's arguments or files are at fault. The message names the cause.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cubscope
