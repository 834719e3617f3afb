#include "bench/plan/nearest.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>

namespace cubscope {
namespace {

/// Levenshtein's distance. With `to_any_part`, the candidate's ends can be dropped for free.
std::size_t distance(std::string_view typed, std::string_view candidate, bool to_any_part) {
  std::vector<std::size_t> row(candidate.size() + 1, 0);
  if (!to_any_part) {
    std::iota(row.begin(), row.end(), 0);
  }
  for (const char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == candidate[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return to_any_part ? std::ranges::min(row) : row.back();
}

std::string pick(std::string_view typed, const std::vector<std::string>& candidates,
                 bool to_any_part) {
  return std::ranges::min(candidates, {}, [&](const std::string& candidate) {
    return distance(typed, candidate, to_any_part);
  });
}

}  // namespace

std::string nearest(std::string_view typed, const std::vector<std::string>& candidates) {
  return pick(typed, candidates, false);
}

std::string nearest_containing(std::string_view typed, const std::vector<std::string>& candidates) {
  return pick(typed, candidates, true);
}

}  // namespace cubscope
