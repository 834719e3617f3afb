#include "reports/trends/scorecard.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "core/cub_tunings.hpp"
#include "reports/model/ranking.hpp"

// Picks the workload that stands for each primitive, and holds its share of the ceiling against the
// references'.

namespace cubscope {
namespace {

/// "3.0.1" is 30001.
int number_of(std::string_view dotted) {
  int number = 0;
  for (int parts = 0; !dotted.empty() && parts < 3; ++parts) {
    unsigned char part = 0;
    std::from_chars(dotted.begin(), dotted.end(), part);
    number = (number * 100) + part;
    dotted.remove_prefix(std::min(dotted.find('.'), dotted.size() - 1) + 1);
  }
  return number;
}

int cub_version_of(const Context& context) {
  const int version = number_of(context.build.cub);
  return (version / 10'000 * 100'000) + (version % 10'000);
}

std::optional<double> gpu_share_of(const Entry& entry) {
  const auto& measured = entry.measurement;
  return measured && measured->timing_mode != "host" && !measured->is_floor
             ? measured->bandwidth_share
             : std::nullopt;
}

double bytes_of(const Entry& entry) {
  const auto& measured = entry.measurement;
  return measured ? measured->bytes_per_second * measured->real_time / 1e6 : 0;
}

bool is_of_cub(const Entry* entry) {
  return entry->variant == "cub" || entry->variant.starts_with("cub_");
}

std::string label_of(const Entry* entry) { return entry->family + '/' + entry->variant; }

/// NaN if it has no reference.
double over_expected(const Score& score) {
  return score.share && score.expected ? *score.share / *score.expected : std::nan("");
}

class Scorer {
 public:
  Scorer(const Context& context, const std::vector<NamedResults>& references) : context_(context) {
    card_.architecture = context.gpu ? context.gpu->architecture() : 0;
    if (!context.gpu || context.cache != "cold" || context.launch.value_or("graph") != "graph" ||
        context.input) {
      return;
    }
    for (const auto& [name, reference] : references) {
      if (const auto& gpu = reference.context.gpu;
          gpu && gpu->name == context.gpu->name &&
          gpu->multiprocessors == context.gpu->multiprocessors) {
        card_.same_model = {card_.references.size(), &reference.context};
      }
      for (const Entry& entry : reference.entries) {
        auto& on_each = on_references_.try_emplace(entry.name, references.size()).first->second;
        on_each[card_.references.size()] = gpu_share_of(entry);
      }
      card_.references.push_back(name);
    }
  }

  /// CUB's variants on one workload; or the best there, where the variants are CUB's choices.
  void add_family(Entries family) {
    std::erase_if(family, [](const Entry* entry) { return !gpu_share_of(*entry); });
    const bool has_cub = std::ranges::any_of(family, is_of_cub);
    std::erase_if(family, [&](const Entry* entry) { return has_cub && !is_of_cub(entry); });
    if (family.empty()) {
      return;
    }
    const Entry* largest = std::ranges::max(family, {}, [&](const Entry* entry) {
      // Sizes that differ only by rounding tie, and the first wins.
      return std::tuple(on_references_.contains(entry->name),
                        std::round(16 * std::log2(bytes_of(*entry) + 1)));
    });
    std::erase_if(family, [&](const Entry* entry) { return entry->params != largest->params; });
    if (!has_cub) {
      family = {std::ranges::max(family, {}, [](const Entry* one) { return gpu_share_of(*one); })};
    }
    for (const Entry* entry : family) {
      card_.scores.push_back(score_of(*entry));
    }
    card_.spans_families = ++families_ > 1;
  }

  void mark_trouble(const std::string& label, const Entries& variant) {
    const auto count = [&](auto holds) {
      return static_cast<std::size_t>(std::ranges::count_if(variant, holds));
    };
    const std::size_t failures = count(&Entry::fails);
    const std::size_t known_bugs =
        count([](const Entry* one) { return one->known_bug.has_value(); });
    if (failures + known_bugs == 0) {
      return;
    }
    const auto found = std::ranges::find(card_.scores, label, &Score::label);
    Score& score = found != card_.scores.end() ? *found : card_.scores.emplace_back(Score{label});
    score.on_references.resize(card_.references.size());
    score.failures = failures;
    score.known_bugs = known_bugs;
  }

  /// After the rows are made.
  void note_untimed(const std::string& name, const Entries& family) {
    const auto is_covered = [&](const Entry* entry) {
      return (entry->measurement && entry->measurement->timing_mode == "net") ||
             std::ranges::count(card_.scores, label_of(entry), &Score::label) != 0;
    };
    for (const auto& [label, variant] : group_by(family, label_of)) {
      if (is_of_cub(variant.front()) && std::ranges::none_of(variant, is_covered)) {
        card_.untimed.push_back(label);
      }
    }
    if (std::ranges::none_of(family, is_of_cub) && std::ranges::none_of(family, is_covered) &&
        std::ranges::count(family, Status::skipped, &Entry::status) != 0) {
      card_.untimed.push_back(name);
    }
  }

  Scorecard finish() && {
    std::vector<double> ratios;
    std::ranges::transform(card_.scores, std::back_inserter(ratios), over_expected);
    std::erase_if(ratios, [](double ratio) { return std::isnan(ratio); });
    constexpr std::size_t enough_to_be_typical = 8;
    if (!card_.same_model && ratios.size() >= enough_to_be_typical) {
      card_.typical = std::min(median(ratios), 1.0);
    }
    for (Score& score : card_.scores) {
      score.is_low = over_expected(score) < Scorecard::low_below * card_.typical;
    }
    std::ranges::stable_sort(card_.scores, std::greater{}, &Score::share);
    return std::move(card_);
  }

 private:
  [[nodiscard]] Score score_of(const Entry& entry) const {
    Score score{.label = label_of(&entry),
                .entry = &entry,
                .share = gpu_share_of(entry),
                .bytes = bytes_of(entry),
                .lacks_tuning = cub_lacks_tuning(entry.api.value_or(""), card_.architecture,
                                                 cub_version_of(context_)),
                .was_throttled = entry.measurement && entry.measurement->was_throttled()};
    if (const auto found = on_references_.find(entry.name); found != on_references_.end()) {
      score.on_references = found->second;
      score.expected = card_.same_model ? found->second[card_.same_model->index]
                                        : std::ranges::min(score.on_references);
    }
    score.on_references.resize(card_.references.size());
    return score;
  }

  const Context& context_;
  std::map<std::string_view, std::vector<std::optional<double>>> on_references_;
  int families_ = 0;
  Scorecard card_;
};

}  // namespace

bool Score::is_worth_tuning() const {
  return entry != nullptr && is_tunable(entry->api.value_or("")) && failures == 0 &&
         (is_low || (lacks_tuning && share < Scorecard::low_below));
}

std::string Score::marks() const {
  std::vector<std::string> words;
  if (failures != 0) {
    words.push_back(fmt::format("FAILED in {}", failures));
  }
  if (known_bugs != 0) {
    words.push_back(fmt::format("CUB's bug in {}", known_bugs));
  }
  if (was_throttled) {
    words.emplace_back("THROTTLED");
  }
  if (is_low) {
    words.emplace_back("LOW");
  }
  return fmt::to_string(fmt::join(words, ", "));
}

Scorecard make_scorecard(const Results& results, const std::vector<NamedResults>& references) {
  Scorer scorer(results.context, references);
  for (const auto& [name, family] : group_by(all_entries(results), &Entry::family)) {
    scorer.add_family(family);
    for (const auto& [label, variant] : group_by(family, label_of)) {
      scorer.mark_trouble(label, variant);
    }
    scorer.note_untimed(name, family);
  }
  return std::move(scorer).finish();
}

bool missed_a_gpu(const Results& results) {
  std::set<std::string_view> families;
  for (const Entry& entry : results.entries) {
    if (const auto& reason = results.context.no_gpu_reason;
        reason && entry.reason.ends_with(*reason)) {
      families.insert(entry.family);
    }
  }
  constexpr std::size_t many = 8;
  return families.size() >= many;
}

}  // namespace cubscope
