// Chooses blocks by name and frequency, without reading their instructions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/record.hpp"

namespace supersched {

struct BlockFilter {
  /// If there are any, a block's name must equal one, or match it as a shell pattern in which `*`
  /// also stands for slashes.
  std::vector<std::string> names{};
  std::optional<double> min_frequency{};

  [[nodiscard]] bool is_set() const { return !names.empty() || min_frequency; }
  [[nodiscard]] bool admits_name(const std::string& name) const;
  /// Gives nothing if the record is too faulty to tell.
  [[nodiscard]] std::optional<bool> admits(const Record& record) const;
  /// Such a record is kept, so that whoever parses it reports the fault.
  [[nodiscard]] bool keeps(const Record& record) const { return admits(record).value_or(true); }
  /// Gives the same text for the same filter, in whatever order its names are.
  [[nodiscard]] std::string key() const;
};

}  // namespace supersched
