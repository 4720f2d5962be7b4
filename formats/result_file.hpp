// Results as JSON Lines: ours, and those of users' own schedulers.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "formats/json_line.hpp"
#include "formats/record.hpp"
#include "models/result.hpp"

namespace supersched {

/// name, machine, status, and whichever of cost, lower_bound, proved_by, seconds, cycles, order,
/// options, pressure, tradeoff, proof and no_proof it has.
JsonLine result_to_json(std::string_view name, std::string_view machine, const Result& result);

/// What a line claims. Nothing in it has been checked against a block.
struct ResultLine {
  std::optional<std::int64_t> index{};
  std::optional<std::string> name{};
  std::string machine{};
  std::optional<std::string> error{};  ///< The message, if its status is "error".
  Result result{};                     ///< With no status given, it is feasible if it has cycles.
};

/// Every field is optional, and fields of other tools are passed over. Throws InputError.
ResultLine parse_result(const Record& record);

/// A results file, in any order, ready for look-up from any worker process.
class ResultFile {
 public:
  /// If the file has results for several machines, only those for `machine` are kept.
  /// Throws InputError, naming the line.
  ResultFile(const std::string& path, std::string_view machine);
  ResultFile(ResultFile&&) noexcept;
  ~ResultFile();

  /// The line for the block with that index and name. Lines are matched by name, then among
  /// equal names, or with none, by `index` or else position. Throws InputError if ambiguous.
  [[nodiscard]] std::optional<ResultLine> find(std::int64_t index, std::string_view name) const;
  [[nodiscard]] std::size_t size() const;

 private:
  struct Lines;
  std::unique_ptr<Lines> lines_;
};

}  // namespace supersched
