// Strict reading of JSON. Every fault is an InputError that names the field.
//
//   const JsonDocument document(record);
//   const JsonObject fields(document.root(), {"name", "counts"});
//   const std::string_view name = fields.at("name").text();
//   if (const auto counts = fields.find("counts")) {
//     for (const Json count : counts->items()) total += count.number();
//   }
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_line.hpp"
#include "formats/record.hpp"
#include "models/input_error.hpp"

namespace supersched {

template <bool kFields>
class JsonRange;

/// A value within a JsonDocument. It and its strings last as long as the document.
class Json {
 public:
  /// A simdjson element or iterator, kept opaque so that one file alone compiles simdjson.
  using Handle = std::array<std::uintptr_t, 2>;

  Json() = default;
  Json(Handle handle, std::string_view name) : handle_(handle), name_(name) {}

  /// Gives the key of its field. An array's items have the array's.
  [[nodiscard]] std::string_view name() const { return name_; }

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  /// 3.0 is 3. A number that does not fit is refused.
  [[nodiscard]] std::int32_t integer() const;
  [[nodiscard]] std::int64_t long_integer() const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] JsonRange<false> items() const;
  [[nodiscard]] JsonRange<true> fields() const;
  [[nodiscard]] std::vector<std::int32_t> integers() const;
  /// Gives an object's field, unless it is missing or null. Its other fields are not looked at.
  [[nodiscard]] std::optional<Json> find(std::string_view key) const;
  /// Gives a field that is required, and refuses a missing one.
  [[nodiscard]] Json at(std::string_view key) const;
  /// Gives a Boolean field, which is false if it is missing.
  [[nodiscard]] bool flag(std::string_view key) const;

  /// Writes the value as JSON on one line.
  [[nodiscard]] std::string minified() const;

  /// Throws: `"latency" must be <expected>, but is 2.5`.
  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  Handle handle_{};
  std::string_view name_;
};

/// An array's items, or an object's fields.
template <bool kFields>
class JsonRange {
 public:
  struct Iterator {
    Json::Handle handle;
    std::string_view name;

    Json operator*() const;
    Iterator& operator++();
    bool operator==(const Iterator& other) const { return handle[1] == other.handle[1]; }
  };

  JsonRange(Iterator first, Iterator last, std::size_t size)
      : first_(first), last_(last), size_(size) {}

  [[nodiscard]] Iterator begin() const { return first_; }
  [[nodiscard]] Iterator end() const { return last_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  Iterator first_;
  Iterator last_;
  std::size_t size_;
};

/// The fields that one kind of object may have, at most 32.
class FieldNames {
 public:
  explicit FieldNames(std::span<const std::string_view> valid) : valid_(valid) {}

  /// Gives the field's place. It refuses an unknown one, naming the valid ones, and a repeat.
  std::size_t admit(const Json& field);

 private:
  std::span<const std::string_view> valid_;
  std::uint32_t seen_ = 0;
};

/// An object that has only the fields named, each at most once. A null counts as missing.
class JsonObject : public Json {
 public:
  JsonObject(Json object, std::initializer_list<std::string_view> valid);
};

class JsonDocument {
 public:
  explicit JsonDocument(const Record& record);
  explicit JsonDocument(std::string_view text) : JsonDocument(Record{.text = text}) {}
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;
  ~JsonDocument();

  [[nodiscard]] Json root() const { return root_; }

 private:
  struct Parser;
  static std::unique_ptr<Parser>& spare_parser();

  std::unique_ptr<Parser> parser_;
  Json root_;
};

/// Runs `read`, and puts "<part> <number or name>: " before the message of an InputError from it.
template <class Which, class Read>
decltype(auto) within(std::string_view part, const Which& which, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    if constexpr (std::is_integral_v<Which>) {
      throw InputError(std::string(part) + ' ' + std::to_string(which) + ": " + error.what());
    } else {
      throw InputError(std::string(part) + ' ' + quoted_excerpt(which) + ": " + error.what());
    }
  }
}

}  // namespace supersched
