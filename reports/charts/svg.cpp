#include "reports/charts/svg.hpp"

#include <fmt/format.h>

#include <array>

#include "reports/document/escape.hpp"

namespace cubscope {

std::string Svg::colour(std::size_t index) { return fmt::format("c{}", index % 8); }

void Svg::line(Spot from, Spot to, std::string_view classes) {
  path(fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", from.x, from.y, to.x, to.y), classes);
}

void Svg::box(Spot corner, Spot size, std::string_view classes) {
  body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}"/>)",
                       corner.x, corner.y, size.x, size.y, classes);
}

void Svg::text(Spot spot, std::string_view words, Anchor anchor, std::string_view classes) {
  constexpr std::array anchors{"start", "middle", "end"};
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" class="{}">{}</text>)",
                       spot.x, spot.y + 4, anchors.at(static_cast<std::size_t>(anchor)), classes,
                       escape_markup(words));
}

void Svg::upright_text(Spot centre, std::string_view words) {
  body_ += fmt::format(R"svg(<g transform="translate({:.1f} {:.1f}) rotate(-90)">)svg", centre.x,
                       centre.y);
  text({}, words, Anchor::middle);
  body_ += "</g>";
}

void Svg::path(std::string_view steps, std::string_view classes) {
  body_ += fmt::format(R"(<path d="{}" class="{}"/>)", steps, classes);
}

void Svg::marker(Spot centre, std::size_t shape, std::string_view classes) {
  // A circle, a square, a triangle, a diamond, and the triangle upside down.
  constexpr std::array outlines{"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z",
                                "m0-4.5l4.3 7.5h-8.6z", "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
                                "m0 4.5l4.3-7.5h-8.6z"};
  path(fmt::format("M{:.1f} {:.1f}{}", centre.x, centre.y, outlines.at(shape % outlines.size())),
       classes);
}

void Svg::begin_tip(std::string_view words) {
  body_ += fmt::format("<g><title>{}</title>", escape_markup(words));
}

void Svg::end_tip() { body_ += "</g>"; }

std::string Svg::finish(Spot size, std::string_view description) const {
  return fmt::format(R"(<svg width="{:.0f}" height="{:.0f}" role="img" aria-label="{}">{}</svg>)",
                     size.x, size.y, escape_markup(description), body_);
}

std::string Svg::finish_stretched(Spot size, std::string_view description) const {
  return fmt::format(
      R"(<svg class="strip" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" preserveAspectRatio="none")"
      R"( role="img" aria-label="{2}">{3}</svg>)",
      size.x, size.y, escape_markup(description), body_);
}

}  // namespace cubscope
