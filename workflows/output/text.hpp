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

/// Writes the text as part of a URL or a file name: each byte that is not a letter, a digit, '-',
/// '_' or one of `also_plain` becomes %NN.
std::string percent_encoded(std::string_view text, std::string_view also_plain = "");

/// Writes the text as one word of a shell's command line, in quotes if it needs them.
std::string shell_word(std::string_view text);

/// Gives the width in terminal columns.
std::size_t display_width(std::string_view text);

/// Breaks the text at spaces into lines of at most `width` bytes.
std::string wrapped(std::string text, std::size_t width);

}  // namespace supersched
