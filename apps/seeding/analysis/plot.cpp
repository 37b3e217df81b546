#include "analysis/plot.hpp"

#include "algorithm/cuts.hpp"

#include <algorithm>
#include <sstream>

namespace seeding {
namespace {

constexpr std::size_t most_dots = 20000;
constexpr std::size_t most_seeds = 1000;

/// A rectangle of the picture, and the part of the detector that it shows.
struct panel {
  float left, width;
  float x_low, x_high, y_low, y_high;
  const char *x_name, *y_name;
  float point::*across;
  float point::*up;

  static constexpr float top = 50;
  static constexpr float height = 440;

  float column(float x) const { return left + (x - x_low) / (x_high - x_low) * width; }
  float row(float y) const { return top + (y_high - y) / (y_high - y_low) * height; }
};

/// Calls `visit` at round values in a range.
template <class Visit> void for_each_tick(float low, float high, Visit visit) {
  const double decade = std::pow(10.0, std::floor(std::log10((high - low) / 2.0)));
  const double step = (high - low) / decade > 10 ? 5 * decade : decade;
  for (int i = 0; i <= 10 && (std::ceil(low / step) + i) * step <= high; ++i)
    visit(static_cast<float>((std::ceil(low / step) + i) * step));
}

template <class Text> void label(std::ostream &svg, float x, float y, const char *anchor, Text text) {
  svg << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "'>" << text << "</text>\n";
}

void draw_frame(std::ostream &svg, const panel &p) {
  constexpr float bottom = panel::top + panel::height;
  svg << "<rect x='" << p.left << "' y='" << panel::top << "' width='" << p.width << "' height='"
      << panel::height << "' fill='none' stroke='#888'/>\n";
  for_each_tick(p.x_low, p.x_high, [&](float x) { label(svg, p.column(x), bottom + 16, "middle", x); });
  for_each_tick(p.y_low, p.y_high, [&](float y) { label(svg, p.left - 5, p.row(y) + 4, "end", y); });
  label(svg, p.left + p.width / 2, bottom + 34, "middle", p.x_name);
  label(svg, p.left, panel::top - 6, "middle", p.y_name);
}

std::size_t stride(std::size_t count, std::size_t most) {
  return std::max<std::size_t>(1, (count + most - 1) / most);
}

void draw_event(std::ostream &svg, const panel &p, const std::vector<point> &valid,
                const std::vector<point> &triples) {
  const auto place = [&](const char *command, const point &at) {
    svg << command << std::round(p.column(at.*p.across) * 10) / 10 << ' '
        << std::round(p.row(at.*p.up) * 10) / 10;
  };
  svg << "<path stroke='#444' stroke-width='1.2' stroke-linecap='round' d='";
  for (std::size_t i = 0; i < valid.size(); i += stride(valid.size(), most_dots)) {
    place("M", valid[i]);
    svg << "h0";
  }
  svg << "'/>\n<path fill='none' stroke='#d9480f' stroke-opacity='.55' stroke-width='.7' d='";
  for (std::size_t i = 0; i < triples.size(); ++i)
    place(i % 3 == 0 ? "M" : "L", triples[i]);
  svg << "'/>\n";
}

} // namespace

std::string plot(const constants &c, const event &input, std::span<const seed> seeds) {
  const auto point_of = [&](index hit) { return make_point(c, input.hits.data(), nullptr, hit); };
  std::vector<point> valid;
  float r = 1;
  float z = 1;
  for (index hit = 0; hit < input.hits.size(); ++hit)
    if (const point p = point_of(hit); p.valid()) {
      valid.push_back(p);
      r = std::max(r, 1.05F * p.r);
      z = std::max(z, 1.05F * std::fabs(p.z));
    }
  std::vector<point> triples;
  for (std::size_t i = 0; i < seeds.size(); i += stride(seeds.size(), most_seeds))
    triples.insert(triples.end(),
                   {point_of(seeds[i].bottom), point_of(seeds[i].middle), point_of(seeds[i].top)});

  std::ostringstream svg;
  svg << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1240 540' font-family='sans-serif' "
         "font-size='12'>\n"
      << "<rect width='1240' height='540' fill='white'/>\n";
  const auto caption = [](std::size_t count, const char *what, std::size_t every) {
    return std::to_string(count) + what + (every > 1 ? ", one in " + std::to_string(every) + " drawn" : "");
  };
  label(svg, 620, 20, "middle",
        caption(valid.size(), " accepted hits (grey)", stride(valid.size(), most_dots)) + "; " +
            caption(seeds.size(), " seeds (orange)", stride(seeds.size(), most_seeds)));
  for (const panel &p : {panel{50, 440, -r, r, -r, r, "x (mm)", "y (mm)", &point::x, &point::y},
                         panel{550, 670, -z, z, 0, r, "z (mm)", "r (mm)", &point::z, &point::r}}) {
    draw_frame(svg, p);
    draw_event(svg, p, valid, triples);
  }
  svg << "</svg>\n";
  return svg.str();
}

} // namespace seeding
