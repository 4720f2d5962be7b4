#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "supersched/instances/json_syntax.hpp"

namespace supersched {

/// Writes one JSON object straight to text. It is for what is written once a block, where building
/// a document first would take longer than solving. Keys are the program's own and not escaped.
class JsonLine {
 public:
  JsonLine& add(std::string_view key, std::string_view text);
  JsonLine& add(std::string_view key, double number);
  JsonLine& add(std::string_view key, std::span<const std::int32_t> numbers);
  template <std::integral T>
  JsonLine& add(std::string_view key, T value) {
    if constexpr (std::same_as<T, bool>) return add_json(key, value ? "true" : "false");
    return add_json(key, std::to_string(value));
  }
  /// `json` is a whole value, written as it is.
  JsonLine& add_json(std::string_view key, std::string_view json);

  /// The object, with no newline. The line is spent.
  [[nodiscard]] std::string finish();

 private:
  void begin_field(std::string_view key);

  std::string text_ = "{";
};

/// A JSON array of `write(item)`, which gives JSON text, for each item.
template <class Items, class Write>
std::string json_array(const Items& items, Write write) {
  std::string text = "[";
  for (const auto& item : items) {
    if (text.size() > 1) text += ',';
    text += write(item);
  }
  return text += ']';
}

}  // namespace supersched
