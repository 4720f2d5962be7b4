#include "formats/json_line.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace supersched {
namespace {

template <class Number>
void append_number(std::string& text, Number number) {
  std::array<char, 32> digits;  // NOLINT(*-member-init)
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

}  // namespace

std::string json_string(std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) return fmt::format("\"{}\"", text);
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string quoted_excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  return json_string(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : "");
}

std::string json_number(double number) {
  if (!std::isfinite(number)) return "null";
  std::string text;
  // The shortest form of 1000000 is 1e+06, which some readers do not take for a whole number.
  if (std::abs(number) >= 0x1p53) return fmt::to_string(number);
  if (number == std::floor(number)) return std::to_string(static_cast<std::int64_t>(number));
  append_number(text, number);
  return text;
}

JsonLine& JsonLine::add(std::string_view key, std::string_view text) {
  return add_json(key, json_string(text));
}

JsonLine& JsonLine::add(std::string_view key, double number) {
  return add_json(key, json_number(number));
}

JsonLine& JsonLine::add(std::string_view key, std::span<const std::int32_t> numbers) {
  begin_field(key);
  text_ += '[';
  for (const std::int32_t number : numbers) {
    append_number(text_, number);
    text_ += ',';
  }
  if (!numbers.empty()) text_.pop_back();
  text_ += ']';
  return *this;
}

JsonLine& JsonLine::add_json(std::string_view key, std::string_view json) {
  begin_field(key);
  text_ += json;
  return *this;
}

std::string JsonLine::finish() { return std::move(text_ += '}'); }

void JsonLine::begin_field(std::string_view key) {
  constexpr std::size_t kUsualLength = 400;
  if (text_.size() == 1) {
    text_.reserve(kUsualLength);
  } else {
    text_ += ',';
  }
  text_ += '"';
  text_ += key;
  text_ += "\":";
}

}  // namespace supersched
