#include "workflows/output/text.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <fmt/format.h>

namespace supersched {
namespace {

/// These are the C0 and C1 controls, what XML forbids, and what reverses the text around it.
bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

bool is_plain(char c, std::string_view also_plain) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
         c == '_' || also_plain.find(c) != std::string_view::npos;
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

std::string percent_encoded(std::string_view text, std::string_view also_plain) {
  std::string out;
  for (const char c : text) {
    if (is_plain(c, also_plain)) {
      out += c;
    } else {
      out += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return out;
}

std::string shell_word(std::string_view text) {
  std::string word(text);
  const bool plain = std::ranges::all_of(word, [](char c) { return is_plain(c, "./,:+="); });
  if (plain && !word.empty()) return word;
  return '\'' + boost::algorithm::replace_all_copy(word, "'", R"('\'')") + '\'';
}

std::size_t display_width(std::string_view text) {
  // fmt counts columns when it pads.
  const std::size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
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
