#include "bench/plan/registry.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace cubscope {

const Axis* Family::find_axis(const std::string& axis_name) const {
  const auto found = std::ranges::find(axes, axis_name, &Axis::name);
  return found == axes.end() ? nullptr : &*found;
}

std::vector<const Variant*> Family::variants_for(const Params& params) const {
  std::vector<const Variant*> all;
  for (const auto* group : {&variants, &unbuilt_variants}) {
    if (group == &variants || (beyond_build && beyond_build(params))) {
      for (const auto& [variant_name, variant] : *group) {
        all.push_back(&variant);
      }
    }
  }
  return all;
}

const Variant* Family::find_variant(const std::string& variant_name) const {
  for (const auto* group : {&variants, &unbuilt_variants}) {
    if (const auto found = group->find(variant_name); found != group->end()) {
      return &found->second;
    }
  }
  return nullptr;
}

Registry& Registry::global() {
  static Registry registry;
  return registry;
}

void Registry::add_family(const std::string& name, FamilySpec spec,
                          decltype(Family::make_problem) make_problem) {
  Family& family = families_[name];
  if (family.make_problem) {
    throw std::logic_error(concat("the family ", name, " is registered twice"));
  }
  static_cast<FamilySpec&>(family) = std::move(spec);
  family.name = name;
  family.make_problem = std::move(make_problem);
}

void Registry::add_variant(const std::string& family, Variant variant) {
  const std::string name = variant.name;
  if (!families_[family].variants.emplace(name, std::move(variant)).second) {
    throw std::logic_error(concat("the variant ", family, '/', name, " is registered twice"));
  }
}

const std::map<std::string, Family>& Registry::families() const {
  for (const auto& [name, family] : families_) {
    if (!family.make_problem) {
      throw std::logic_error(concat("the family ", name, " has variants but is not registered"));
    }
  }
  return families_;
}

}  // namespace cubscope
