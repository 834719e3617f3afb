#pragma once

#include <stdexcept>

namespace cubscope {

/// Thrown by a family, a variant or a validator that cannot take the workload, which is then
/// skipped.
struct Declined : std::logic_error {
  using std::logic_error::logic_error;
};

}  // namespace cubscope
