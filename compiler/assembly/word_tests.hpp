// Tests of a text against a short list. The validator has its own, since it shares no code.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace supersched::assembly {

using Texts = std::initializer_list<std::string_view>;

inline bool is_one_of(std::string_view text, Texts words) {
  return std::ranges::find(words, text) != words.end();
}

inline bool starts_with_any(std::string_view text, Texts starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

inline bool holds_any(std::string_view text, Texts parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) < text.size(); });
}

}  // namespace supersched::assembly
