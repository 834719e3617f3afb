#include <algorithm>
#include <string>

#include "checker/inspections/laws.hpp"
#include "core/hash.hpp"

// CUB's sorts and merges by comparison need a strict weak ordering: no key is before itself, no two
// are before each other, and both the order and its ties are transitive. The comparator runs once
// on every pair of the sample, and the laws are read off that table.

namespace cubscope {
namespace {

/// What the comparator says of each pair of the sampled keys.
class Relation {
 public:
  Relation(const Inspection& inspection, Items keys, const std::vector<std::size_t>& indices)
      : executor_(inspection.executor), keys_(keys), indices_(indices) {
    std::vector<std::size_t> lefts;
    std::vector<std::size_t> rights;
    for (const std::size_t left : indices) {
      lefts.insert(lefts.end(), indices.size(), left);
      rights.insert(rights.end(), indices.begin(), indices.end());
    }
    answers_ = inspection.apply(inspection.compare, inspection.sample(keys, lefts),
                                inspection.sample(keys, rights), lefts.size(), 1);
  }

  [[nodiscard]] std::size_t size() const { return indices_.size(); }
  [[nodiscard]] bool less(std::size_t a, std::size_t b) const {
    return answers_[(a * size()) + b] != 0;
  }

  [[nodiscard]] std::string key(std::size_t a) const {
    return keys_.describe(executor_, indices_[a]);
  }

 private:
  Executor executor_;
  Items keys_;
  std::vector<std::size_t> indices_;
  std::vector<std::uint8_t> answers_;
};

Findings broken(const std::string& witness, const char* fix) {
  return {
      make_finding(Rule::operator_law, "compare_op is no strict weak ordering: " + witness, fix)};
}

/// In a strict weak ordering with a < c, every b is above a or below c.
Findings check_between(const Relation& relation, std::size_t a, std::size_t c) {
  for (std::size_t b = 0; b < relation.size(); ++b) {
    if (!relation.less(a, b) && !relation.less(b, c)) {
      return broken(
          concat("it puts a before c, but neither a before b nor b before c, where a is ",
                 relation.key(a), ", b is ", relation.key(b), " and c is ", relation.key(c), '.'),
          "make ties transitive: give NaNs a place of their own, and compare without a tolerance.");
    }
  }
  return {};
}

}  // namespace

std::vector<std::size_t> spread_indices(std::size_t size, std::size_t most) {
  const std::size_t count = std::min(size, most);
  std::vector<std::size_t> indices(count);
  for (std::size_t i = 1; i < count; ++i) {
    const std::size_t step = size / count;
    indices[i] = i + 1 == count ? size - 1 : (i * (size - 1) / (count - 1)) - (mix(i) % step);
  }
  return indices;
}

Findings check_comparator(const Inspection& inspection, Items keys,
                          const std::vector<std::size_t>& indices) {
  const Relation relation(inspection, keys, indices);
  for (std::size_t a = 0; a < relation.size(); ++a) {
    if (relation.less(a, a)) {
      return broken(concat("compare_op(a, a) is true, where a is ", relation.key(a), '.'),
                    "compare with < or >, not with <= or >=.");
    }
  }
  for (std::size_t pair = 0; pair < relation.size() * relation.size(); ++pair) {
    const std::size_t a = pair / relation.size();
    const std::size_t c = pair % relation.size();
    if (!relation.less(a, c)) {
      continue;
    }
    if (relation.less(c, a)) {
      return broken(concat("compare_op(a, b) and compare_op(b, a) are both true, where a is ",
                           relation.key(a), " and b is ", relation.key(c), '.'),
                    "look at a later field only where all the earlier ones tie.");
    }
    if (Findings findings = check_between(relation, a, c); !findings.empty()) {
      return findings;
    }
  }
  return {};
}

}  // namespace cubscope
