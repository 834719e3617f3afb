#include "reports/pages/scorecard_blocks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>

#include "reports/charts/charts.hpp"
#include "reports/document/escape.hpp"
#include "reports/files/read.hpp"
#include "reports/model/setup.hpp"
#include "reports/model/units.hpp"

// A scorecard in words, as a picture and as a table.

namespace cubscope {
namespace {

Tone tone_of(const Score& score) {
  if (score.failures != 0) {
    return Tone::bad;
  }
  return score.marks().empty() ? Tone::plain : Tone::doubtful;
}

std::vector<std::string> labels_of(const Scorecard& card, auto holds) {
  std::vector<std::string> labels;
  for (const Score& score : card.scores) {
    if (holds(score)) {
      labels.push_back(score.label);
    }
  }
  return labels;
}

void judge_shares(std::vector<Text>& conclusions, const Scorecard& card, const Context& context) {
  const std::string reference =
      card.same_model
          ? fmt::format("the reference {} with CUB {}", gpu_name(context),
                        card.same_model->context->build.cub)
          : fmt::format("the lower of the reference {}", fmt::join(card.references, " and "));
  std::vector<std::string> low;
  for (const Score& score : card.scores) {
    if (score.is_low) {
      low.push_back(fmt::format("{} ({} against {})", score.label, format_share(score.share),
                                format_share(score.expected)));
    }
  }
  const auto compared = labels_of(card, [](const Score& one) { return one.expected.has_value(); });
  const auto unmatched =
      labels_of(card, [](const Score& one) { return one.share && !one.expected; });
  const bool is_low_overall = card.typical < Scorecard::low_below;
  if (is_low_overall) {
    conclusions.emplace_back(
        fmt::format(
            "Shares here are typically {} of those of {}. That is usual with more bandwidth "
            "a multiprocessor; otherwise look at the clocks and for other work on the card.",
            format_share(card.typical), reference),
        Tone::doubtful);
  }
  if (!low.empty()) {
    conclusions.emplace_back(
        fmt::format("Unusually slow here, beside {}: {}.", reference, fmt::join(low, ", ")),
        Tone::bad);
    const auto untuned =
        labels_of(card, [](const Score& one) { return one.is_low && one.lacks_tuning; });
    if (!untuned.empty()) {
      conclusions.emplace_back(
          fmt::format("Of those, CUB {} has no tuning for sm_{} in {}.", context.build.cub,
                      card.architecture, fmt::join(untuned, ", ")),
          Tone::doubtful);
    }
  } else if (!compared.empty() && !is_low_overall) {
    conclusions.emplace_back(fmt::format("None of {} primitives is unusually slow here, beside {}.",
                                         compared.size(), reference),
                             Tone::good);
  }
  if (!unmatched.empty()) {
    conclusions.emplace_back(
        compared.empty()
            ? "The references have none of these workloads, which are not judged."
            : fmt::format("Not judged, for want of a reference: {}.", fmt::join(unmatched, ", ")),
        Tone::quiet);
  }
}

/// Shares of a low ceiling would look well.
void judge_ceiling(std::vector<Text>& conclusions, const Scorecard& card, const Context& context) {
  if (!card.same_model || !card.same_model->context->gpu_bandwidth || !context.gpu_bandwidth) {
    return;
  }
  const Bandwidth here = *context.gpu_bandwidth;
  const Bandwidth usual = *card.same_model->context->gpu_bandwidth;
  if (here.read < Scorecard::low_below * usual.read ||
      here.copy < Scorecard::low_below * usual.copy) {
    conclusions.emplace_back(
        fmt::format(
            "The ceilings are low: the reference of this model reads {}B/s and copies {}B/s.",
            format_rate(usual.read), format_rate(usual.copy)),
        Tone::bad);
  }
}

/// CUB picks its tunings by what was compiled, and not by what runs it.
void judge_build(std::vector<Text>& conclusions, const Scorecard& card, const Context& context) {
  const std::string& built = context.build.architectures;
  const bool is_listed = !built.empty() && built.front() >= '0' && built.front() <= '9';
  if (is_listed && built.find(fmt::to_string(card.architecture)) == std::string::npos) {
    conclusions.emplace_back(
        fmt::format("This build is for the architectures {}, so CUB uses their tunings on this "
                    "sm_{}. Build again with -DCMAKE_CUDA_ARCHITECTURES={}.",
                    built, card.architecture, card.architecture),
        Tone::doubtful);
  }
}

/// The command is for the one that is furthest from its ceiling, unless another is low.
void suggest_tuning(std::vector<Text>& conclusions, const Scorecard& card, const Context& context) {
  std::vector<Score> worth;
  std::ranges::copy_if(card.scores, std::back_inserter(worth), &Score::is_worth_tuning);
  if (worth.empty() || context.input) {
    return;
  }
  const Score& first = *std::ranges::min_element(
      worth, {}, [](const Score& one) { return std::pair(!one.is_low, one.share); });
  std::string command = "cubscope tune --filter " + escape_shell(concat('^', first.label, '/'));
  for (const auto& [axis, value] : first.entry->params) {
    command += " --axis " + escape_shell(concat(axis, '=', value));
  }
  conclusions.emplace_back(
      fmt::format("Another policy may be faster for {}. To search for one, for example: {}",
                  fmt::join(labels_of(card, std::mem_fn(&Score::is_worth_tuning)), ", "), command));
}

Figure picture_of(const Scorecard& card, std::string caption) {
  const std::map<Tone, std::size_t> colours{{Tone::plain, 4}, {Tone::doubtful, 1}, {Tone::bad, 5}};
  BarChart chart{.title = "share of the card's own bandwidth ceiling (%)", .reach = 100};
  for (const std::string& reference : card.references) {
    chart.marks.push_back("reference " + reference);
  }
  for (const Score& score : card.scores) {
    Bar& bar = chart.bars.emplace_back(Bar{.label = score.label,
                                           .value = 100 * score.share.value_or(0),
                                           .text = score.marks(),
                                           .colour = colours.at(tone_of(score)),
                                           .tip = score.entry != nullptr ? score.entry->name : "",
                                           .figure = format_share(score.share)});
    for (const std::optional<double> share : score.on_references) {
      bar.marks.push_back(share ? std::optional(100 * *share) : std::nullopt);
    }
  }
  return {std::move(caption), draw(chart)};
}

Table table_of(const Scorecard& card, std::string fold) {
  Table table{{{"primitive"}, {"share", true}}};
  for (const std::string& reference : card.references) {
    table.columns.push_back({"reference " + reference, true});
  }
  table.columns.insert(table.columns.end(), {{"remark"}, {"CUB's tuning"}, {"workload"}});
  for (const Score& score : card.scores) {
    auto& row = table.rows.emplace_back(std::vector<Text>{score.label, format_share(score.share)});
    std::ranges::transform(score.on_references, std::back_inserter(row), format_share);
    row.insert(row.end(), {{score.marks(), tone_of(score)},
                           score.lacks_tuning ? concat("none for sm_", card.architecture) : "",
                           score.entry != nullptr ? workload_name(score.entry->params) : ""});
  }
  table.fold = std::move(fold);
  return table;
}

}  // namespace

std::vector<Text> scorecard_conclusions(const Scorecard& card, const Context& context) {
  std::vector<Text> conclusions;
  if (!card.spans_families || context.is_reference) {
    return conclusions;
  }
  if (card.references.empty()) {
    conclusions.emplace_back(
        "No reference is shown: those have generated keys, a cold cache and graphs.", Tone::quiet);
  } else {
    judge_ceiling(conclusions, card, context);
    judge_shares(conclusions, card, context);
  }
  if (!card.untimed.empty()) {
    conclusions.emplace_back(
        fmt::format("Not judged, for want of a time on the family's largest workload: {}.",
                    fmt::join(card.untimed, ", ")),
        Tone::quiet);
  }
  judge_build(conclusions, card, context);
  suggest_tuning(conclusions, card, context);
  return conclusions;
}

std::vector<Block> scorecard_blocks(const Overlay& overlay) {
  Gallery pictures{
      .note =
          "Each primitive on its largest workload. A sort passes over its data several "
          "times, so its share is small on any card; writes that end in L2 can pass 100%."};
  std::vector<Block> tables;
  const auto add = [&](const Scorecard& card, const Results& results, const std::string& label) {
    const bool is_reference = results.context.is_reference.has_value();
    if (card.spans_families) {
      const std::string caption =
          (label.empty() || is_reference ? gpu_name(results.context) : label) +
          (is_reference ? ": a reference, not measured here" : "");
      pictures.figures.push_back(picture_of(card, caption));
      add_blocks(tables, table_of(card, "The figures of " + caption));
    }
  };
  for (const Layer& layer : overlay) {
    add(layer.scorecard, layer.results(), layer.label);
  }
  if (tables.empty() && std::ranges::any_of(overlay, missed_a_gpu, &Layer::results)) {
    for (const NamedResults& reference : reference_results()) {
      add(make_scorecard(reference.results, {}), reference.results, "");
    }
  }
  std::vector<Block> blocks = unless_empty(std::move(pictures));
  std::ranges::move(tables, std::back_inserter(blocks));
  return blocks;
}

}  // namespace cubscope
