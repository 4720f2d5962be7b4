#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace supersched {

/// Writes one JSON object straight to text, since building a document first would take longer than
/// solving most blocks. Keys are the program's own and not escaped.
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
  /// Adds the field only if it is true.
  JsonLine& add_flag(std::string_view key, bool value) { return value ? add(key, true) : *this; }
  /// `json` is a whole value, written as it is.
  JsonLine& add_json(std::string_view key, std::string_view json);

  /// Gives the object, with no newline. Nothing can be added afterwards.
  [[nodiscard]] std::string finish();

 private:
  void begin_field(std::string_view key);

  std::string text_ = "{";
};

/// Quotes the text. Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string json_string(std::string_view text);

/// Quotes the text, cut short enough for a message.
std::string quoted_excerpt(std::string_view text);

/// Writes the shortest text that reads back exactly, or null if the number is not finite.
std::string json_number(double number);

/// Writes a JSON array of `write(item)`, which gives JSON text, for each item.
template <class Items, class Write>
std::string json_array(const Items& items, Write write) {
  std::string text = "[";
  for (const auto& item : items) {
    if (text.size() > 1) text += ',';
    text += write(item);
  }
  return text += ']';
}

/// Does the same for an object, where `name` gives an item's key.
template <class Items, class Name, class Write>
std::string json_object(const Items& items, Name name, Write write) {
  std::string text = json_array(items, [&](const auto& item) {
    return json_string(std::invoke(name, item)) + ':' + write(item);
  });
  text.front() = '{';
  text.back() = '}';
  return text;
}

}  // namespace supersched
