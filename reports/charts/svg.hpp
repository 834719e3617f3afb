#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// Shapes for inline SVG. Their colours come from the page's style sheet, by class, so that they
// follow light and dark.

namespace cubscope {

struct Spot {
  double x = 0;
  double y = 0;
};

enum class Anchor : std::uint8_t { start, middle, end };

class Svg {
 public:
  /// Enough for the average character of a wide font.
  static constexpr double character_width = 6.6;

  /// The class of the `index`-th colour.
  static std::string colour(std::size_t index);

  void line(Spot from, Spot to, std::string_view classes);
  void box(Spot corner, Spot size, std::string_view classes);
  /// `spot` is at the middle of the text's height.
  void text(Spot spot, std::string_view words, Anchor anchor, std::string_view classes = {});
  void upright_text(Spot centre, std::string_view words);
  void path(std::string_view steps, std::string_view classes);
  /// Shapes differ by `shape`, so that colour is not all that tells series apart.
  void marker(Spot centre, std::size_t shape, std::string_view classes);

  /// What is drawn until `end_tip` shows `words` under the pointer.
  void begin_tip(std::string_view words);
  void end_tip();

  /// `description` is for screen readers.
  [[nodiscard]] std::string finish(Spot size, std::string_view description) const;
  /// The same, stretched to any width. Text would be distorted.
  [[nodiscard]] std::string finish_stretched(Spot size, std::string_view description) const;

 private:
  std::string body_;
};

}  // namespace cubscope
