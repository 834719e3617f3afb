#include "gpu/host_parts.hpp"

#include <algorithm>
#include <thread>
#include <vector>

namespace cubscope {

void for_each_host_part(std::size_t count,
                        const std::function<void(std::size_t, std::size_t, std::size_t)>& body) {
  constexpr std::size_t worth_a_thread = std::size_t{1} << 17;
  const std::size_t parts = std::clamp(count / worth_a_thread, std::size_t{1}, max_host_parts);
  std::vector<std::jthread> threads;
  for (std::size_t part = 1; part < parts; ++part) {
    threads.emplace_back(body, part, count * part / parts, count * (part + 1) / parts);
  }
  body(0, 0, count / parts);
}

}  // namespace cubscope
