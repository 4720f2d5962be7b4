#include "workflows/output/text.hpp"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

namespace supersched {
namespace {

/// These are the C0 and C1 controls, what XML forbids, and what reverses the text around it.
bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

}  // namespace

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string out;
  out.reserve(text.size());
  for (const char* at = text.begin(); at != text.end();) {
    const char* next = at;
    const utf::code_point c = utf::utf_traits<char>::decode(next, text.end());
    if (c == utf::illegal || c == utf::incomplete || is_control(c)) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
    } else {
      out.append(at, next);
      at = next;
    }
  }
  return out;
}

std::string wrapped(std::string text, std::size_t width) {
  for (std::size_t start = 0; text.size() - start > width;) {
    const std::size_t space = text.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text;
}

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
