#include "validators/permutation.hpp"

#include <string>

#include "gpu/cuda_error.hpp"

// Compares fingerprints first, and only where they differ counts what was lost, duplicated or made
// up.

namespace cubscope {
namespace {

constexpr const char* general_fix =
    "check the count and the indexing, and that no output overlaps an input or the scratch.";

std::string list_examples(Executor executor, Array array, const MultisetDifference::Part& part) {
  std::string text;
  for (const std::size_t index : part.examples) {
    text += concat(text.empty() ? "" : ", ", describe_element(executor, array, index));
  }
  return text;
}

Findings explain_array(Executor executor, Array input, Array output, const Multiset& layout) {
  const MultisetDifference difference =
      subtract(executor, {input, {}, layout.segment_length, layout.segments},
               {output, {}, layout.segment_length, layout.segments});
  Findings findings;
  const auto report = [&](Rule rule, const MultisetDifference::Part& part, const char* what,
                          Array examples_in) {
    if (part.count != 0) {
      findings.push_back(
          make_finding(rule,
                       concat(output.name, ": ", part.count, " of ", output.size, " items ", what,
                              ", first ", list_examples(executor, examples_in, part), '.'),
                       general_fix));
    }
  };
  report(Rule::duplicate, difference.duplicated, "duplicated", input);
  report(Rule::missing, difference.lost, "lost", input);
  report(Rule::value, difference.foreign, "not from the input", output);
  return findings;
}

Finding explain_pairs(Executor executor, const Multiset& input, const Multiset& output) {
  const MultisetDifference::Part broken = subtract(executor, input, output).lost;
  const std::size_t first = broken.examples.at(0);
  return make_finding(
      Rule::value,
      concat(output.values.name, ": ", broken.count, " of ", output.keys.size,
             " values left their keys, first ", describe_element(executor, input.values, first),
             " of ", describe_element(executor, input.keys, first), '.'),
      "move values with their keys; after a DoubleBuffer sort, read Current() of "
      "both.");
}

Findings explain(Executor executor, const Multiset& input, const Multiset& output) {
  Findings findings = explain_array(executor, input.keys, output.keys, input);
  if (input.values.present()) {
    append(findings, explain_array(executor, input.values, output.values, input));
  }
  if (findings.empty()) {
    findings.push_back(explain_pairs(executor, input, output));
  }
  return findings;
}

}  // namespace

Findings check_permutation(Executor executor, const Multiset& input, const Multiset& output) {
  if (fingerprint(executor, input) == fingerprint(executor, output)) {
    return {};
  }
  try {
    return explain(executor, input, output);
  } catch (const OutOfMemory&) {
    // The result is wrong all the same, and must not pass for one that did not fit.
    return {make_finding(Rule::value,
                         concat(output.keys.name, " is no permutation of ", input.keys.name,
                                "; no memory is left to say where."),
                         general_fix)};
  }
}

}  // namespace cubscope
