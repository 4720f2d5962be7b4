// A command's options as plain data, from which come its parser, help, man page and completion.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace supersched::cli {

/// What an option writes to the file that it names. See output_files.hpp.
enum class OutputKind : std::uint8_t {
  kResults,
  kBlocks,
  kMachine,
  kHeuristic,
  kAssembly,
  kCpp,
  kPage,
  kChart,
  kGraph,
  kLabels
};

/// A positional option of this name takes the first word that is no option, and all after it.
inline constexpr std::string_view kOtherCommand = "COMMAND";

struct Option {
  /// A bool makes a flag, and a vector an option that may be repeated. What the variable holds at
  /// first is the default, and help shows it.
  using Target =
      std::variant<bool*, int*, std::uint64_t*, double*, std::string*, std::optional<int>*,
                   std::optional<std::uint64_t>*, std::optional<double>*,
                   std::optional<std::string>*, std::vector<std::string>*, std::vector<double>*>;

  /// Help shows this: "--seed N", "-o,--output FILE", "--json", or "FILE" for a positional one.
  std::string usage;
  Target target;
  std::string help;
  bool is_required = false;
  bool takes_several = false;
  bool is_advanced = false;
  double least = 0;
  double most = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices{};
  std::optional<OutputKind> output{};
  std::vector<std::string> given{};  ///< These are its words on the command line.

  Option& required() { return set(is_required, true); }
  /// Allows `--machine a b` and `--machine a,b`, as well as `--machine a --machine b`.
  Option& several() { return set(takes_several, true); }
  /// Help lists the option apart, after the others.
  Option& advanced() { return set(is_advanced, true); }
  /// Numbers are at least 0 unless this says otherwise.
  Option& at_least(double value) { return set(least, value); }
  Option& at_most(double value) { return set(most, value); }
  Option& one_of(std::vector<std::string> names) { return set(choices, std::move(names)); }
  /// Its value is a file that the command writes, which also gives the command --overwrite.
  Option& writes(OutputKind kind) { return set(output, std::optional(kind)); }

  /// Sets the variable from the command line's words. Throws InputError.
  void assign(const std::vector<std::string>& words);
  /// Gives the help, with the choices and the default.
  [[nodiscard]] std::string description() const;

  [[nodiscard]] bool is_flag() const { return std::holds_alternative<bool*>(target); }
  [[nodiscard]] bool is_list() const {
    return std::holds_alternative<std::vector<std::string>*>(target) ||
           std::holds_alternative<std::vector<double>*>(target);
  }
  [[nodiscard]] bool positional() const { return !usage.starts_with('-'); }
  /// Gives all its names, as in "-o,--output".
  [[nodiscard]] std::string names() const { return usage.substr(0, usage.find(' ')); }
  /// Gives its last name, as in "--output".
  [[nodiscard]] std::string long_name() const { return names().substr(names().find(',') + 1); }
  /// Gives what help calls its value, as in "FILE". A flag has none.
  [[nodiscard]] std::string value_name() const {
    const std::size_t space = usage.find(' ');
    return space == std::string::npos ? "" : usage.substr(space + 1);
  }

 private:
  template <class T>
  Option& set(T& field, T value) {
    field = std::move(value);
    return *this;
  }
};

class Options {
 public:
  template <class T>
  Option& add(std::string usage, T& variable, std::string help) {
    return all_.emplace_back(Option{std::move(usage), &variable, std::move(help)});
  }

  [[nodiscard]] std::deque<Option>& all() { return all_; }
  [[nodiscard]] const std::deque<Option>& all() const { return all_; }
  /// Gives null if no option has that long name.
  [[nodiscard]] const Option* find(std::string_view name) const;
  /// Whether there is such a flag, and it is set.
  [[nodiscard]] bool flag(std::string_view name) const;

 private:
  std::deque<Option> all_;
};

}  // namespace supersched::cli
