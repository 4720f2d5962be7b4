#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"
#include "workflows/output/table.hpp"

namespace supersched {

/// A batch's results for people: totals by group and by size, or a lone block's chart.
class ResultSummary {
 public:
  /// What add() needs of one block, as bytes from a worker.
  static std::string digest(std::int64_t index, const Block& block, const Machine& machine,
                            const Result& result);
  void add(std::string_view digest);

  [[nodiscard]] std::string to_terminal() const;

 private:
  struct Totals {
    std::int64_t blocks = 0;
    std::array<std::int64_t, 4> by_status{};
    double cycles = 0;  // Frequency x cost.
    double gap = 0;     // Frequency x (cost - lower bound).
    double seconds = 0;

    Totals& operator+=(const Totals& other);
  };

  [[nodiscard]] Table table(const std::string& heading,
                            const std::vector<std::pair<std::string, Totals>>& rows) const;

  Totals all_;
  std::map<std::string, Totals, std::less<>> by_group_;
  std::map<std::size_t, Totals> by_size_;
  std::string chart_;
};

}  // namespace supersched
