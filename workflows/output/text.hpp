// Users' text, made safe for where it is shown.
#pragma once

#include <string>
#include <string_view>

namespace supersched {

/// Puts the text on one line, with control characters and bytes that are not UTF-8 written as
/// \xNN, so that it cannot drive a terminal or break a document.
std::string printable(std::string_view text);

/// Writes the text as HTML or SVG, safe in an element and in a quoted attribute.
std::string escape_markup(std::string_view text);

/// Breaks the text at spaces into lines of at most `width` bytes.
std::string wrapped(std::string text, std::size_t width);

}  // namespace supersched
