#pragma once

namespace cubscope {

/// The one reason for a result's not being validated that also makes its call no evidence.
constexpr const char* for_want_of_a_gpu = "there is no usable GPU";

}  // namespace cubscope
