#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reports/document/document.hpp"
#include "reports/document/escape.hpp"

// Renders a `Document` as one HTML file, with its style sheet and script inside.

namespace cubscope {
namespace {

/// The classes c0 to c7 are Okabe and Ito's colours, which stay apart for colour-blind readers.
/// Charts also tell series apart by their markers, and maps by their words.
constexpr const char* style_sheet = R"css(
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --line: #d9dde3; --ink: #1b1f24; --quiet: #59636e;
  --good: #0063a0; --doubtful: #7d5b00; --bad: #b04500;
  --c0: #0072b2; --c1: #d99100; --c2: #009e73; --c3: #cc79a7;
  --c4: #3ea6e0; --c5: #d55e00; --c6: #444; --c7: #9c9200;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151a; --panel: #1c2128; --line: #353c46; --ink: #e4e8ee; --quiet: #9ba5b1;
    --good: #6cbcf0; --doubtful: #e9c04d; --bad: #ff9659;
    --c0: #3b8fdd; --c1: #e69f00; --c2: #1cb98b; --c3: #dd8db9;
    --c4: #94d6fb; --c5: #f0722a; --c6: #bbb; --c7: #f0e442;
  }
}
body {
  max-width: 76rem; margin: 0 auto; padding: 1rem 1.5rem 4rem;
  background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
  overflow-wrap: anywhere;
}
h1 { margin: .4rem 0 .6rem; font-size: 1.6rem; }
h2 { margin: 1.6rem 0 .4rem; font-size: 1.2rem; }
p { margin: .35rem 0; }
header p { padding-left: .7rem; border-left: 4px solid; }
header p:not([class]) { border-color: var(--line); }
section { scroll-margin-top: 4rem; }
nav {
  position: sticky; top: 0; z-index: 2; display: flex; flex-wrap: wrap; gap: .2rem 1rem;
  align-items: center; margin-top: .6rem; padding: .5rem 0;
  background: var(--page); border-bottom: 1px solid var(--line);
}
a { color: var(--good); text-decoration: none; }
input { width: 8rem; margin-left: auto; padding: .2rem .5rem; font: inherit; }
summary { margin: .4rem 0; cursor: pointer; }
.good { color: var(--good); }
.doubtful { color: var(--doubtful); }
.bad { color: var(--bad); }
.quiet { color: var(--quiet); }
p.bad, td.bad { font-weight: 600; }
.table {
  max-height: 24rem; margin: .6rem 0; overflow: auto;
  border: 1px solid var(--line); border-radius: 6px;
}
pre { overflow-x: auto; padding: .5rem .7rem; border-radius: 6px; background: var(--panel); }
table { width: 100%; border-collapse: collapse; font-size: 13px; overflow-wrap: break-word; }
th { position: sticky; top: 0; background: var(--panel); }
th, td { padding: .25rem .6rem; text-align: left; vertical-align: top; }
td { border-top: 1px solid var(--line); }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.long { min-width: 19rem; overflow-wrap: anywhere; }
.whole { max-height: none; }
.whole td { padding-block: .1rem; }
.whole td:first-child { white-space: nowrap; }
.count { margin-top: -.4rem; font-size: 12px; text-align: right; }
.gallery { display: flex; flex-wrap: wrap; gap: .8rem; align-items: flex-start; margin: .6rem 0; }
figure {
  box-sizing: border-box; width: min-content; max-width: 100%; margin: 0; padding: .5rem .7rem;
  overflow-x: auto; border: 1px solid var(--line); border-radius: 6px;
}
figure:has(.strip), .strip { width: 100%; }
figcaption { font-size: 12px; font-weight: 600; }
svg { display: block; font-size: 11px; }
svg text { fill: var(--ink); }
svg text.quiet { fill: var(--quiet); }
svg .grid { stroke: var(--line); }
svg .line { fill: none; stroke: currentColor; stroke-width: 1.75; }
svg .mark { fill: currentColor; }
svg .area { fill: currentColor; fill-opacity: .22; }
svg .hollow { fill: var(--page); stroke: currentColor; stroke-width: 1.5; }
svg .d1 { stroke-dasharray: 7 4; }
svg .d2 { stroke-dasharray: 2 3; }
svg .d3 { stroke-dasharray: 9 3 2 3; }
.c0 { color: var(--c0); } .c1 { color: var(--c1); } .c2 { color: var(--c2); }
.c3 { color: var(--c3); } .c4 { color: var(--c4); } .c5 { color: var(--c5); }
.c6 { color: var(--c6); } .c7 { color: var(--c7); }
@media (max-width: 40rem) {
  nav { position: static; }
  body { padding: .6rem; font-size: 14px; }
  h1 { font-size: 1.3rem; }
  h2 { margin-top: .8rem; }
  .whole thead { display: none; }
  .whole tr:not([hidden]) { display: flex; flex-wrap: wrap; padding: .2rem 0; }
  .whole tr + tr { border-top: 1px solid var(--line); }
  .whole td { padding: 0 .35rem; border: 0; }
  .whole td.long { flex-basis: 100%; min-width: 0; }
  .whole td.long + td.long { color: var(--quiet); font-size: 12px; }
  .whole td:empty { display: none; }
}
@media print { .table { max-height: none; } nav { display: none; } }
)css";

/// The one thing that a script adds. Without it the box stays hidden.
constexpr const char* filter_script = R"js(
const box = document.querySelector("nav input");
const items = [...document.querySelectorAll("tbody tr, figure")];
const texts = items.map(item => item.textContent.toLowerCase());
box.hidden = false;
box.addEventListener("input", () => {
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  items.forEach((item, i) => { item.hidden = !words.every(word => texts[i].includes(word)); });
  for (const fold of document.querySelectorAll("details")) {
    fold.open = words.length > 0 && fold.querySelector(":is(tbody tr, figure):not([hidden])");
  }
});
)js";

std::string classes(Tone tone, std::string_view kind = "") {
  constexpr std::array names{"", "good", "doubtful", "bad", "quiet"};
  const std::string list =
      fmt::format("{}{}{}", kind, !kind.empty() && tone != Tone::plain ? " " : "",
                  names.at(static_cast<std::size_t>(tone)));
  return list.empty() ? "" : fmt::format(R"( class="{}")", list);
}

/// Left to itself, a browser gives the longest name all its width, and a remark one word a line.
std::vector<std::string_view> kinds_of_columns(const Table& table) {
  constexpr std::size_t most_in_short_cell = 40;
  std::vector<std::string_view> kinds;
  for (const Column& column : table.columns) {
    const bool is_long = std::ranges::any_of(table.rows, [&](const std::vector<Text>& row) {
      return width_of(row.at(kinds.size()).text) > most_in_short_cell;
    });
    const std::string_view of_text = is_long ? "long" : "";
    kinds.push_back(column.is_numeric ? "number" : of_text);
  }
  return kinds;
}

std::string folded(const std::string& fold, const std::string& html) {
  return fold.empty() ? html
                      : fmt::format("<details><summary>{}</summary>\n{}</details>\n",
                                    escape_markup(fold), html);
}

std::string render(const Text& paragraph) {
  return fmt::format("<p{}>{}</p>\n", classes(paragraph.tone), escape_markup(paragraph.text));
}

std::string render(const Table& table) {
  const std::vector<std::string_view> kinds = kinds_of_columns(table);
  std::string html = fmt::format(R"(<div class="table{}" tabindex="0"><table><thead><tr>)",
                                 table.is_whole ? " whole" : "");
  for (const Column& column : table.columns) {
    html += fmt::format("<th{}>{}</th>", classes(Tone::plain, column.is_numeric ? "number" : ""),
                        escape_markup(column.title));
  }
  html += "</tr></thead><tbody>\n";
  for (const std::vector<Text>& row : table.rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      html += fmt::format("<td{}>{}</td>", classes(row[i].tone, kinds.at(i)),
                          escape_markup(row[i].text));
    }
    html += "</tr>\n";
  }
  html += "</tbody></table></div>\n";
  // A long table scrolls in its box, and some systems hide scroll bars.
  constexpr std::size_t rows_in_view = 12;
  if (table.fold.empty() && !table.is_whole && table.rows.size() > rows_in_view) {
    html += fmt::format("<p class=\"count quiet\">{} rows</p>\n", table.rows.size());
  }
  return folded(table.fold, html);
}

std::string render(const Listing& listing) {
  std::string html = render(Text(listing.caption)) + R"(<pre tabindex="0">)";
  for (const std::string& line : listing.lines) {
    html += escape_markup(line) + '\n';
  }
  return html + "</pre>\n";
}

std::string render(const Gallery& gallery) {
  std::string html = gallery.note.empty() ? "" : render(Text(gallery.note, Tone::quiet));
  html += "<div class=\"gallery\">\n";
  for (const Figure& figure : gallery.figures) {
    html += fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n",
                        escape_markup(figure.caption), figure.svg);
  }
  return folded(gallery.fold, html + "</div>\n");
}

}  // namespace

std::string render_html(const Document& document) {
  std::string conclusions;
  for (const Text& conclusion : document.conclusions) {
    conclusions += render(conclusion);
  }
  std::string links;
  std::string sections;
  int number = 0;
  for (const Section& section : document.sections) {
    if (section.blocks.empty()) {
      continue;
    }
    const std::string title = escape_markup(section.title);
    links += fmt::format("<a href=\"#section-{}\">{}</a>\n", ++number, title);
    sections += fmt::format("<section id=\"section-{}\"><h2>{}</h2>\n", number, title);
    for (const Block& block : section.blocks) {
      sections += std::visit([](const auto& content) { return render(content); }, block);
    }
    sections += "</section>\n";
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style></head>
<body><header><h1>{0}</h1>
{2}</header>
<nav>{3}<input type="search" placeholder="Filter" aria-label="Filter rows and charts" hidden></nav>
<main>{4}</main>
<script>{5}</script></body></html>
)",
                     escape_markup(document.title), style_sheet, conclusions, links, sections,
                     filter_script);
}

}  // namespace cubscope
