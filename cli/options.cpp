#include "cli/options.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched::cli {
namespace {

[[noreturn]] void refuse_value(const Option& option, std::string_view word, std::string_view want) {
  throw InputError(fmt::format("{} must be {}, but is {:?}", option.long_name(), want, word));
}

/// Whole numbers may be written as 1e6.
template <class Number>
Number number_from(const Option& option, const std::string& word) {
  constexpr bool kWhole = std::is_integral_v<Number>;
  long double value = 0;
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error != std::errc() || stop != end || std::isnan(value) ||
      (kWhole && value != std::floor(value))) {
    refuse_value(option, word, kWhole ? "a whole number" : "a number");
  }
  if (value < option.least) refuse_value(option, word, fmt::format("at least {}", option.least));
  if (static_cast<double>(value) > option.most) {
    refuse_value(option, word, fmt::format("at most {}", option.most));
  }
  if (constexpr Number kLargest = std::numeric_limits<Number>::max(); kWhole && value > kLargest) {
    refuse_value(option, word, fmt::format("at most {}", kLargest));
  }
  return static_cast<Number>(value);
}

template <class T>
void assign_word(const Option& option, const std::string& word, T& variable) {
  if constexpr (std::is_same_v<T, bool>) {
    variable = true;
  } else if constexpr (std::is_arithmetic_v<T>) {
    variable = number_from<T>(option, word);
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!option.choices.empty() && std::ranges::count(option.choices, word) == 0) {
      refuse_value(option, word, fmt::format("one of {}", fmt::join(option.choices, ", ")));
    }
    if (word.empty()) refuse_value(option, word, "some text");
    variable = word;
  } else if constexpr (requires { variable.emplace_back(); }) {
    assign_word(option, word, variable.emplace_back());
  } else {
    assign_word(option, word, variable.emplace());
  }
}

/// Gives the default as help shows it, which is empty if there is none worth showing.
template <class T>
std::string default_text(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return "";
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return fmt::to_string(value);
  } else if constexpr (requires { value.begin(); }) {
    return fmt::to_string(fmt::join(value, ","));
  } else {
    return value ? fmt::to_string(*value) : "";
  }
}

}  // namespace

void Option::assign(const std::vector<std::string>& words) {
  given = words;
  std::visit(
      [&](auto* variable) {
        *variable = {};
        for (const std::string& word : words) assign_word(*this, word, *variable);
      },
      target);
}

std::string Option::description() const {
  std::string text = help;
  if (!choices.empty()) text += fmt::format(": {}", fmt::join(choices, ", "));
  if (is_required) return positional() ? text : text + " (required)";
  const std::string value =
      std::visit([](auto* variable) { return default_text(*variable); }, target);
  if (value.empty() || help.find("(default") != std::string::npos) return text;
  return fmt::format("{} (default: {})", text, value);
}

const Option* Options::find(std::string_view name) const {
  const auto found = std::ranges::find(all_, name, &Option::long_name);
  return found == all_.end() ? nullptr : &*found;
}

bool Options::flag(std::string_view name) const {
  const Option* const option = find(name);
  return option != nullptr && *std::get<bool*>(option->target);
}

}  // namespace supersched::cli
