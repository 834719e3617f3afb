#include "tuner/space.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <numeric>
#include <stdexcept>

#include "core/text.hpp"

namespace cubscope {

std::int64_t Setting::operator[](std::string_view knob) const {
  return policy.at(space.index_of(knob));
}

Knob Knob::number(std::string name, std::vector<std::string> fields,
                  std::vector<std::int64_t> values, Condition matters) {
  return {std::move(name), std::move(fields), std::move(values), "", {}, std::move(matters)};
}

Knob Knob::choice(std::string name, std::vector<std::string> fields, std::string prefix,
                  std::vector<std::string> enumerators, Condition matters) {
  std::vector<std::int64_t> indices(enumerators.size());
  std::iota(indices.begin(), indices.end(), 0);
  return {std::move(name),   std::move(fields),      std::move(indices),
          std::move(prefix), std::move(enumerators), std::move(matters)};
}

std::string Knob::literal(std::int64_t value) const {
  return enumerators.empty() ? std::to_string(value)
                             : prefix + enumerators.at(static_cast<std::size_t>(value));
}

std::size_t PolicySpace::index_of(std::string_view knob) const {
  const auto found = std::ranges::find(knobs, knob, &Knob::name);
  if (found == knobs.end()) {
    throw std::logic_error(concat(name, " has no knob ", knob));
  }
  return static_cast<std::size_t>(found - knobs.begin());
}

std::string PolicySpace::describe(const Policy& policy) const {
  std::string text;
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    const Knob& knob = knobs[i];
    const std::string value =
        policy[i] == unlisted ? "other" : knob.literal(policy[i]).substr(knob.prefix.size());
    text += concat(i == 0 ? "" : " ", knob.name, '=', boost::to_lower_copy(value));
  }
  return text;
}

const PolicySpace* space_of(const std::string& family, const std::string& variant) {
  const auto found = std::ranges::find_if(policy_spaces(), [&](const PolicySpace& space) {
    return std::ranges::count(space.variants, concat(family, '/', variant)) != 0;
  });
  return found == policy_spaces().end() ? nullptr : &*found;
}

}  // namespace cubscope
