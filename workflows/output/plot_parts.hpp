// What every kind of plot has: its colours, its axis of values and its frame.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace supersched {

inline constexpr std::string_view kInkColour = "#1c2330";
inline constexpr std::string_view kGridColour = "#dfe3e9";
inline constexpr std::string_view kMutedColour = "#9aa3b0";
inline constexpr std::string_view kFocusColour = "#d55e00";

/// An axis from 0. If a few large values would press the others against 0, it has a square-root
/// scale, which unlike a logarithmic one has a place for the zeros.
class ValueAxis {
 public:
  /// No value is negative.
  explicit ValueAxis(std::vector<double> values);

  /// Gives how far along the axis a value lies, from 0 to 1.
  [[nodiscard]] double share(double value) const;
  [[nodiscard]] std::span<const double> ticks() const { return ticks_; }
  /// Gives the text as markup, and names the scale unless it is linear.
  [[nodiscard]] std::string label(std::string_view text) const;

 private:
  void choose_even_ticks(double largest);
  void choose_root_ticks(double largest);

  bool square_root_ = false;
  double top_ = 1;
  std::vector<double> ticks_{0};
};

/// Gives room enough for a label, whichever sans-serif font the reader has.
int label_width(std::string_view text);

/// Makes an SVG document of the markup. `summary` is plain text, for those who cannot see it.
std::string plot_document(int width, int height, std::string_view summary, std::string_view markup);

}  // namespace supersched
