#include "reports/files/references.hpp"

#include "generated/reference_texts.hpp"
#include "reports/files/json.hpp"

namespace cubscope {

const std::vector<NamedResults>& reference_results() {
  static const std::vector<NamedResults> references{
      {"H100", results_from_json(reference_texts::h100)},
      {"H200", results_from_json(reference_texts::h200)}};
  return references;
}

}  // namespace cubscope
