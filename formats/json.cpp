#include "formats/json.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <simdjson.h>

#include "formats/input_limits.hpp"
#include "formats/json_line.hpp"

namespace supersched {
namespace {

namespace dom = simdjson::dom;

dom::element element_of(Json::Handle handle) { return std::bit_cast<dom::element>(handle); }

template <class T>
Json::Handle handle_of(T simdjson_value) {
  return std::bit_cast<Json::Handle>(simdjson_value);
}

template <class T>
T value_as(const Json& value, Json::Handle handle, std::string_view expected) {
  T result{};
  if (element_of(handle).get(result) != simdjson::SUCCESS) value.refuse(expected);
  return result;
}

template <bool kFields>
using DomIterator = std::conditional_t<kFields, dom::object::iterator, dom::array::iterator>;

/// simdjson does not tell where a text is broken, and this parser does. It builds nothing.
struct FaultFinder : nlohmann::detail::json_sax_acceptor<nlohmann::json> {
  std::size_t offset = 0;
  std::string message;

  bool parse_error(std::size_t end, const std::string& /*token*/, const std::exception& error) {
    offset = end - 1;
    message = error.what();
    return false;
  }
};

std::string syntax_fault(const Record& record, simdjson::error_code code) {
  if (code == simdjson::MEMALLOC) throw std::bad_alloc();
  if (code == simdjson::DEPTH_ERROR) return limits::nesting_too_deep();
  if (code == simdjson::UTF8_ERROR) return "the text is not UTF-8";
  FaultFinder finder;
  nlohmann::json::sax_parse(record.text, &finder);
  // The message is "<the library's preamble> - <cause>[; last read: <a token of any length>]".
  constexpr std::string_view kBeforeCause = " - ";
  if (const std::size_t dash = finder.message.find(kBeforeCause); dash != std::string::npos) {
    const std::string cause = finder.message.substr(dash + kBeforeCause.size());
    const std::string_view before = record.text.substr(0, finder.offset);
    return fmt::format(
        "broken JSON at line {}, column {}: {}", record.line + std::ranges::count(before, '\n'),
        before.size() - before.rfind('\n'), cause.substr(0, cause.find("; last read")));
  }
  if (code == simdjson::NUMBER_ERROR) return "a number is too large";
  return fmt::format("broken JSON: {}", simdjson::error_message(code));
}

}  // namespace

bool Json::is_null() const { return element_of(handle_).is_null(); }
bool Json::is_number() const { return element_of(handle_).is_number(); }
bool Json::is_text() const { return element_of(handle_).is_string(); }
bool Json::is_array() const { return element_of(handle_).is_array(); }
bool Json::is_object() const { return element_of(handle_).is_object(); }

bool Json::boolean() const { return value_as<bool>(*this, handle_, "true or false"); }
double Json::number() const { return value_as<double>(*this, handle_, "a number"); }
std::string_view Json::text() const {
  return value_as<std::string_view>(*this, handle_, "a string");
}

std::int64_t Json::long_integer() const {
  std::int64_t whole = 0;
  if (element_of(handle_).get(whole) == simdjson::SUCCESS) return whole;
  const auto real = value_as<double>(*this, handle_, "a whole number");
  if (real != std::floor(real)) refuse("a whole number");
  if (std::abs(real) >= 0x1p63) refuse("within its limit");
  return static_cast<std::int64_t>(real);
}

std::int32_t Json::integer() const {
  const std::int64_t whole = long_integer();
  // The least integer is left out, since it stands for a value that is not stated.
  constexpr std::int64_t kLargest = std::numeric_limits<std::int32_t>::max();
  if (whole < -kLargest || whole > kLargest) refuse("within its limit");
  return static_cast<std::int32_t>(whole);
}

JsonRange<false> Json::items() const {
  const auto array = value_as<dom::array>(*this, handle_, "an array");
  return {{handle_of(array.begin()), name_}, {handle_of(array.end()), name_}, array.size()};
}

JsonRange<true> Json::fields() const {
  const auto object = value_as<dom::object>(*this, handle_, "an object");
  return {{handle_of(object.begin()), {}}, {handle_of(object.end()), {}}, object.size()};
}

std::vector<std::int32_t> Json::integers() const {
  const JsonRange<false> all = items();
  std::vector<std::int32_t> numbers;
  numbers.reserve(all.size());
  for (const Json item : all) numbers.push_back(item.integer());
  return numbers;
}

std::optional<Json> Json::find(std::string_view key) const {
  for (const Json field : fields()) {
    if (field.name() == key && !field.is_null()) return field;
  }
  return {};
}

Json Json::at(std::string_view key) const {
  if (const std::optional<Json> field = find(key)) return *field;
  throw InputError(fmt::format("field {:?} is missing", key));
}

bool Json::flag(std::string_view key) const {
  const std::optional<Json> field = find(key);
  return field && field->boolean();
}

std::string Json::minified() const {
  if (is_text()) return json_string(text());
  if (element_of(handle_).is_int64()) return std::to_string(long_integer());
  if (is_number()) return json_number(number());
  if (is_array()) return json_array(items(), std::mem_fn(&Json::minified));
  if (!is_object()) return is_null() ? "null" : fmt::to_string(boolean());
  return json_object(fields(), std::mem_fn(&Json::name), std::mem_fn(&Json::minified));
}

void Json::refuse(std::string_view expected) const {
  std::string found = is_array() ? "an array" : "an object";
  if (!is_array() && !is_object()) found = is_text() ? quoted_excerpt(text()) : minified();
  throw InputError(fmt::format("{} must be {}, but is {}",
                               name_.empty() ? "the record" : quoted_excerpt(name_), expected,
                               found));
}

template <bool kFields>
Json JsonRange<kFields>::Iterator::operator*() const {
  const auto iterator = std::bit_cast<DomIterator<kFields>>(handle);
  if constexpr (kFields) {
    return {handle_of(iterator.value()), iterator.key()};
  } else {
    return {handle_of(*iterator), name};
  }
}

template <bool kFields>
typename JsonRange<kFields>::Iterator& JsonRange<kFields>::Iterator::operator++() {
  auto iterator = std::bit_cast<DomIterator<kFields>>(handle);
  handle = handle_of(++iterator);
  return *this;
}

template class JsonRange<false>;
template class JsonRange<true>;

std::size_t FieldNames::admit(const Json& field) {
  const std::size_t place = std::ranges::find(valid_, field.name()) - valid_.begin();
  if (place == valid_.size()) {
    throw InputError(fmt::format("unknown field {}; the fields are {}",
                                 quoted_excerpt(field.name()), fmt::join(valid_, ", ")));
  }
  if ((std::exchange(seen_, seen_ | 1U << place) >> place & 1U) != 0) {
    throw InputError(fmt::format("field {:?} is given twice", field.name()));
  }
  return place;
}

JsonObject::JsonObject(Json object, std::initializer_list<std::string_view> valid) : Json(object) {
  FieldNames names(valid);
  for (const Json field : object.fields()) names.admit(field);
}

struct JsonDocument::Parser {
  dom::parser parser;
  std::string padded;
};

/// Each thread reuses a parser, whose buffers are then allocated and in the cache.
std::unique_ptr<JsonDocument::Parser>& JsonDocument::spare_parser() {
  thread_local std::unique_ptr<Parser> spare;
  return spare;
}

JsonDocument::JsonDocument(const Record& record) : parser_(std::move(spare_parser())) {
  if (record.format == Format::kUnreadable) throw InputError(std::string(record.text));
  if (record.format == Format::kDot) throw InputError("this must be JSON, but is a DOT graph");
  if (!parser_) parser_ = std::make_unique<Parser>();
  auto& [parser, padded] = *parser_;
  const std::size_t size = record.text.size();
  padded.assign(record.text).append(simdjson::SIMDJSON_PADDING, ' ');
  simdjson::error_code code = simdjson::SUCCESS;
  if (size >= parser.capacity()) code = parser.allocate(size + size / 4 + 1, limits::kNesting + 1);
  dom::element root;
  if (code == simdjson::SUCCESS) code = parser.parse(padded.data(), size, false).get(root);
  if (code != simdjson::SUCCESS) throw InputError(syntax_fault(record, code));
  root_ = {handle_of(root), {}};
}

JsonDocument::~JsonDocument() {
  constexpr std::size_t kLargestKept = std::size_t{1} << 20;
  if (parser_->parser.capacity() <= kLargestKept) spare_parser() = std::move(parser_);
}

}  // namespace supersched
