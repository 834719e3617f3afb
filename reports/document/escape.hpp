#pragma once

#include <string>
#include <string_view>

// Keeps users' text as text in each format. Markup, Markdown and CSV are made for sharing, so their
// escapes also shorten absolute paths.

namespace cubscope {

/// Bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(const std::string& bytes);

/// On one line, and without characters that a terminal would obey, that reorder text, or that
/// XML forbids.
std::string printable(std::string_view text);

/// For HTML, SVG and XML, in content or in a quoted attribute.
std::string escape_markup(std::string_view text);

/// For GitHub's Markdown, in a table or after other text on a line.
std::string escape_markdown(std::string_view text);

/// One field. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string escape_csv(std::string_view cell);

/// One word of a POSIX shell.
std::string escape_shell(std::string_view text);

/// In characters, not bytes.
std::size_t width_of(std::string_view text);

/// At most `width` characters, ending in an ellipsis if cut.
std::string shortened(std::string_view text, std::size_t width);

// Absolute paths name users and their projects, so nothing that is made for sharing has one.

/// An absolute path becomes one from the current folder if it lies under that, or else its last
/// part.
std::string relative_or_name(const std::string& path);

/// The same for each word of a text that is such a path.
std::string without_absolute_paths(std::string_view text);

}  // namespace cubscope
