#pragma once

#include <optional>
#include <string>

namespace cubscope {

/// "21.50 us", "6.344 ms": four significant digits.
std::string format_time(double microseconds);
std::string time_if_any(std::optional<double> microseconds);

/// "4.21 G", for a unit to follow.
std::string format_rate(double per_second);

/// "+3.1%" for 1.031.
std::string format_change(double ratio);

/// "73%", "2.4%", or nothing.
std::string format_share(std::optional<double> share);

/// "767 B", "1.03 GiB"
std::string format_bytes(double bytes);

}  // namespace cubscope
