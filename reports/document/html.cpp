#include <fmt/format.h>

#include <array>

#include "reports/document/document.hpp"
#include "reports/document/escape.hpp"
#include "reports/document/html_assets.hpp"

namespace cubscope {
namespace {

std::string classes(Tone tone, bool is_numeric = false) {
  constexpr std::array names{"", "good", "doubtful", "bad", "quiet"};
  const std::string list = fmt::format("{}{}{}", is_numeric ? "number" : "",
                                       is_numeric && tone != Tone::plain ? " " : "",
                                       names.at(static_cast<std::size_t>(tone)));
  return list.empty() ? "" : fmt::format(R"( class="{}")", list);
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
  std::string html = R"(<div class="table" tabindex="0"><table><thead><tr>)";
  for (const Column& column : table.columns) {
    html += fmt::format("<th{}>{}</th>", classes(Tone::plain, column.is_numeric),
                        escape_markup(column.title));
  }
  html += "</tr></thead><tbody>\n";
  for (const std::vector<Text>& row : table.rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      html += fmt::format("<td{}>{}</td>", classes(row[i].tone, table.columns.at(i).is_numeric),
                          escape_markup(row[i].text));
    }
    html += "</tr>\n";
  }
  html += "</tbody></table></div>\n";
  // A long table scrolls in its box, and some systems hide scroll bars.
  constexpr std::size_t rows_in_view = 12;
  if (table.fold.empty() && table.rows.size() > rows_in_view) {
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
