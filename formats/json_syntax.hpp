// What simdjson does not do: quoting strings, and telling where a text is broken.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/record.hpp"

namespace supersched {

/// As a JSON string. Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string json_string(std::string_view text);

/// The same, cut short enough for a message.
std::string quoted_excerpt(std::string_view text);

/// " at line 3, column 7: unexpected ']'"; nothing if the syntax is sound.
std::optional<std::string> locate_json_fault(const Record& record);

}  // namespace supersched
