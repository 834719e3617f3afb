#include "reports/pages/sharing.hpp"

#include <algorithm>
#include <filesystem>
#include <regex>
#include <set>

#include "reports/document/escape.hpp"

// Takes a user's data and folders out of results, before a page is made of them.

namespace cubscope {
namespace {

/// A message is free text, of any release, so each number goes unless its place shows it to be no
/// item.
std::string without_values(const std::string& message) {
  static const std::regex token(
      // An index, a range of bits, and numbers that follow or precede their noun.
      R"(([\w:]\[\d{1,20}\]|bits \[\d{1,3}, \d{1,3}\)(?: of \[\d{1,3}, \d{1,3}\))?|)"
      R"(\bCUB \d[\d.]{0,20} to \d[\d.]{0,20}|)"
      R"(\b(?:of|index|indices|byte|row|segment|range|position|all|CUB) \d[\d.]{0,20}|)"
      R"(\b\d{1,20}(?:-bit| of \d{1,20}| (?:byte|bit|item|such|repeat|segment|call|thread|lane))|)"
      // A name with digits in it, such as u32.
      R"(\b[A-Za-z_]\w{0,99}\d)|)"
      R"(-?(?:\d{1,400}(?:\.\d{1,99})?(?:e[-+]?\d{1,4})?|\binf\b|\bnan\b))");
  std::string text;
  auto rest = message.begin();
  for (std::sregex_iterator match(rest, message.end(), token); match != std::sregex_iterator();
       ++match) {
    text.append(rest, (*match)[0].first).append((*match)[1].matched ? match->str() : "…");
    rest = (*match)[0].second;
  }
  return text.append(rest, message.end());
}

/// As in "keys[7] = 42".
bool quotes_an_item(const std::string& text) { return text.find("] = ") != std::string::npos; }

bool is_about_arguments(Rule rule) {
  return rule == Rule::overlap || rule == Rule::temp_storage || rule == Rule::pointer ||
         rule == Rule::stream || rule == Rule::block_shape || rule == Rule::slow_shape ||
         rule == Rule::out_of_bounds;
}

void shorten(std::string& path) { path = relative_or_name(path); }

void shorten_paths(CodePlace& place) {
  shorten(place.file);
  shorten(place.module);
}

void shorten_paths(Finding& finding) {
  shorten(finding.file);
  if (finding.callers) {
    for (CodePlace& caller : *finding.callers) {
      shorten_paths(caller);
    }
  }
}

void share(Profile& profile) {
  shorten(profile.program);
  for (Site& site : profile.sites) {
    shorten_paths(site.place);
    for (CodePlace& caller : site.callers) {
      shorten_paths(caller);
    }
    for (std::string& note : site.notes) {
      note = quotes_an_item(note) ? without_values(note) : note;
    }
  }
}

void hide_keys(Tuning& tuning) {
  if (tuning.obstacle && tuning.fails) {
    tuning.obstacle = without_values(*tuning.obstacle);
  }
  for (TriedPolicy& tried : tuning.candidates) {
    if (tried.reason && tried.status != PolicyStatus::not_compiled) {
      tried.reason = without_values(*tried.reason);
    }
  }
}

}  // namespace

Finding for_sharing(Finding finding) {
  shorten_paths(finding);
  if (!is_about_arguments(finding.rule) || quotes_an_item(finding.message)) {
    finding.message = without_values(finding.message);
  }
  return finding;
}

Results for_sharing(Results results) {
  const bool has_own_keys = results.context.input.has_value();
  for (ReportedFinding& reported : results.findings) {
    Finding& finding = reported.finding;
    shorten_paths(finding);
    finding = has_own_keys || reported.benchmark.empty() ? for_sharing(finding) : finding;
  }
  for (Entry& entry : results.entries) {
    if (has_own_keys && (entry.status == Status::invalid || quotes_an_item(entry.reason))) {
      entry.reason = without_values(entry.reason);
    }
  }
  if (results.check) {
    std::ranges::for_each(results.check->program, shorten);
    if (results.check->baseline) {
      for (ReportedFinding& gone : results.check->baseline->gone) {
        gone.finding = for_sharing(gone.finding);
      }
    }
  }
  if (results.profile) {
    share(*results.profile);
  }
  if (results.tunings && has_own_keys) {
    std::ranges::for_each(*results.tunings, hide_keys);
  }
  return results;
}

std::vector<NamedResults> for_sharing(std::vector<NamedResults> runs) {
  std::set<std::string> names;
  std::set<std::string> short_names;
  std::filesystem::path common;
  for (const NamedResults& run : runs) {
    names.insert(run.name);
    short_names.insert(relative_or_name(run.name));
    if (const std::filesystem::path path = run.name; path.is_absolute()) {
      common = common.empty() ? path.parent_path() : common;
      while (std::ranges::mismatch(common, path).in1 != common.end()) {
        common = common.parent_path();
      }
    }
  }
  for (NamedResults& run : runs) {
    run.name = short_names.size() < names.size() && run.name.starts_with('/')
                   ? std::filesystem::path(run.name).lexically_relative(common).string()
                   : relative_or_name(run.name);
    run.results = for_sharing(std::move(run.results));
  }
  return runs;
}

}  // namespace cubscope
