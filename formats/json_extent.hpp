// Finds where a JSON record ends without parsing it, so that workers can do the parsing, and a
// broken record does not take its neighbours with it.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace supersched {

/// What the file has shown of its layout.
struct JsonLayout {
  std::size_t indent = 0;     ///< This record is indented by so many characters.
  bool line_by_line = false;  ///< The record before it was one line.
};

/// Gives the length of the record, sound or broken, that `text` starts with. It gives nothing
/// if that takes more text to tell, which it never does when the text is `complete`.
std::optional<std::size_t> json_extent(std::string_view text, bool complete, JsonLayout layout);

/// Gives the length of a line of JSON Lines, without its newline, if a quick scan shows that it is
/// one.
std::optional<std::size_t> json_line_extent(std::string_view text);

}  // namespace supersched
