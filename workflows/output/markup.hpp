#pragma once

#include <string>
#include <string_view>

namespace supersched {

/// The text as HTML or SVG, safe in an element and in a quoted attribute.
std::string escape_markup(std::string_view text);

}  // namespace supersched
