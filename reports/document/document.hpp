#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// A page that can be shown as HTML, as Markdown or in a terminal. Every string but a figure's SVG
// is plain text, which the renderers escape. No paragraph or row starts with users' text, since the
// start of a line has meanings of its own in Markdown and in CI logs.

namespace cubscope {

enum class Tone : std::uint8_t { plain, good, doubtful, bad, quiet };

/// A paragraph, or a cell.
struct Text {
  Text(std::string words = {}, Tone look = Tone::plain) : text(std::move(words)), tone(look) {}
  Text(const char* words) : text(words) {}

  std::string text;
  Tone tone = Tone::plain;
};

struct Column {
  std::string title;
  bool is_numeric = false;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Text>> rows;  ///< Each has a cell for each column.
  std::string fold;                     ///< If set, the table starts out hidden behind these words.
  bool is_whole =
      false;  ///< It is what the page is for, so HTML does not put it in a scrolling box.
};

struct Figure {
  std::string caption;
  std::string svg;
};

/// Only HTML shows figures.
struct Gallery {
  std::vector<Figure> figures;
  std::string fold;
  std::string note;  ///< How to read them.
};

/// Code to paste.
struct Listing {
  std::string caption;
  std::vector<std::string> lines;
};

using Block = std::variant<Text, Table, Gallery, Listing>;

struct Section {
  std::string title;
  std::vector<Block> blocks;  ///< A section without any is left out.

  [[nodiscard]] bool has_words() const;
};

/// Nothing if it has no rows. Columns without any text are dropped.
std::vector<Block> unless_empty(Table table);
std::vector<Block> unless_empty(Gallery gallery);

/// Appends a table or a gallery, unless it is empty.
void add_blocks(std::vector<Block>& blocks, auto more) {
  std::ranges::move(unless_empty(std::move(more)), std::back_inserter(blocks));
}

struct Document {
  std::string title;
  std::vector<Text> conclusions;
  std::vector<Section> sections;  ///< The most important first.
};

/// One file that needs nothing else, not even scripts.
std::string render_html(const Document& document);

/// Fits in a comment on GitHub: what is past the limit is left out, with a note.
constexpr std::size_t max_markdown_bytes = 60'000;
std::string render_markdown(const Document& document);

/// The conclusions come last, where a terminal or a log shows them.
std::string render_text(const Document& document);

}  // namespace cubscope
