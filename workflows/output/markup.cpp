#include "workflows/output/markup.hpp"

#include <fmt/format.h>

#include "workflows/output/table.hpp"

namespace supersched {

std::string escape_markup(std::string_view text) {
  constexpr std::string_view kSpecial = "<>&\"'";
  std::string out;
  for (const char c : printable(text)) {
    if (kSpecial.find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += fmt::format("&#{};", int{c});
    }
  }
  return out;
}

}  // namespace supersched
