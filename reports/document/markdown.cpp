#include <fmt/format.h>

#include "reports/document/document.hpp"
#include "reports/document/escape.hpp"

// Renders a `Document` as Markdown that fits in a comment on GitHub.

namespace cubscope {
namespace {

std::string render_inline(const Text& text) {
  const std::string escaped = escape_markdown(text.text);
  return text.tone == Tone::bad && !escaped.empty() && !escaped.ends_with(' ') &&
                 !escaped.starts_with(' ')
             ? "**" + escaped + "**"
             : escaped;
}

std::string render_row(const std::vector<Text>& row) {
  std::string line;
  for (const Text& cell : row) {
    line += fmt::format("| {} ", render_inline(cell));
  }
  return line + "|\n";
}

class Writer {
 public:
  /// Nothing more is taken once something has not fitted.
  bool add(const std::string& part) {
    is_cut_ = is_cut_ || text_.size() + part.size() > max_markdown_bytes;
    if (!is_cut_) {
      text_ += part;
    }
    return !is_cut_;
  }

  void operator()(const Text& paragraph) { add(render_inline(paragraph) + "\n\n"); }

  void operator()(const Gallery& /*figures*/) const {}

  /// Indented, since no text can end such a block, as it could a fenced one.
  void operator()(const Listing& listing) {
    std::string block = escape_markdown(listing.caption) + "\n\n";
    for (const std::string& line : listing.lines) {
      block += "    " + printable(line) + '\n';
    }
    add(block + '\n');
  }

  void operator()(const Table& table) {
    std::string titles;
    std::string alignments;
    for (const Column& column : table.columns) {
      titles += fmt::format("| {} ", escape_markdown(column.title));
      alignments += column.is_numeric ? "|--:" : "|---";
    }
    const bool folds = !table.fold.empty();
    const std::string opening =
        folds ? fmt::format("<details><summary>{}</summary>\n\n", escape_markup(table.fold)) : "";
    if (!add(fmt::format("{}{}|\n{}|\n", opening, titles, alignments))) {
      return;
    }
    // One table must not crowd out the later sections. Folded ones come last.
    const std::size_t end = folds ? max_markdown_bytes : text_.size() + (max_markdown_bytes / 3);
    auto row = table.rows.begin();
    while (row != table.rows.end() && text_.size() < end && add(render_row(*row))) {
      ++row;
    }
    if (row != table.rows.end()) {
      text_ +=
          fmt::format("\nAnd {} more rows, which HTML and CSV have.\n", table.rows.end() - row);
    }
    text_ += folds ? "\n</details>\n\n" : "\n";
  }

  std::string finish() && {
    return std::move(text_) + (is_cut_ ? "The rest is left out, to fit in a comment.\n" : "");
  }

 private:
  std::string text_;
  bool is_cut_ = false;
};

}  // namespace

std::string render_markdown(const Document& document) {
  Writer writer;
  writer.add(fmt::format("## {}\n\n", escape_markdown(document.title)));
  for (const Text& conclusion : document.conclusions) {
    writer(conclusion);
  }
  for (const Section& section : document.sections) {
    if (section.has_words()) {
      writer.add(fmt::format("### {}\n\n", escape_markdown(section.title)));
      for (const Block& block : section.blocks) {
        std::visit(writer, block);
      }
    }
  }
  return std::move(writer).finish();
}

}  // namespace cubscope
