#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "workflows/batch/payload.hpp"
#include "workflows/output/drawings.hpp"
#include "workflows/output/table.hpp"
#include "workflows/output/text.hpp"
#include "workflows/reports/census.hpp"

namespace supersched {

/// A batch's results for people: totals by group and by size, or a lone block's chart.
class ResultSummary {
 public:
  /// Gives what add() needs of one block, as bytes from a worker.
  static std::string digest(std::int64_t turn, const Block& block, const Machine& machine,
                            const Result& result) {
    Totals one{.blocks = 1, .seconds = result.seconds};
    ++one.by_status.at(static_cast<std::size_t>(result.status));
    if (result.cost) {
      one.cycles = block.frequency * *result.cost;
      one.gap = block.frequency * (*result.cost - result.lower_bound.value_or(*result.cost));
    }
    one.certified = result.proof.empty() && result.no_proof.empty() ? 0 : 1;
    one.proofs = result.proof.empty() ? 0 : 1;
    std::string bytes;
    pack(bytes, one, count_of(block.instructions), block.group);
    // Whether the first block is the only one is not known yet.
    return turn == 0 ? bytes + terminal_chart(block, machine, result) + proof_note(result) : bytes;
  }

  void add(std::string_view digest) {
    Totals one;
    Index size = 0;
    std::string_view group;
    chart_ = unpack(digest, one, size, group);
    all_ += one;
    auto known = by_group_.find(group);
    if (known == by_group_.end()) known = by_group_.emplace(group, Totals{}).first;
    known->second += one;
    by_size_[std::ranges::upper_bound(kSummarySizes, size) - kSummarySizes.begin() - 1] += one;
  }

  [[nodiscard]] std::string to_terminal() const {
    if (all_.blocks == 0 || (all_.blocks == 1 && !chart_.empty())) return chart_;
    std::vector<std::pair<std::string, Totals>> sizes;
    for (const auto& [range, totals] : by_size_)
      sizes.emplace_back(size_range_names(kSummarySizes)[range], totals);
    sizes.emplace_back("all", all_);
    Table by_size = table("instructions", sizes);
    by_size.note = "Cycles are frequency x cost.";
    if (all_.gap > 0) by_size.note += " The gap is how much of them the lower bounds leave open.";
    return supersched::to_terminal(table("group", {by_group_.begin(), by_group_.end()})) + '\n' +
           supersched::to_terminal(by_size);
  }

 private:
  static constexpr std::array<Index, 7> kSummarySizes{1, 11, 21, 51, 101, 251, 1001};

  struct Totals {
    std::int64_t blocks = 0;
    std::array<std::int64_t, 4> by_status{};
    std::int64_t certified = 0;  // A proof was sought for so many.
    std::int64_t proofs = 0;
    double cycles = 0;  // It is frequency x cost.
    double gap = 0;     // It is frequency x (cost - lower bound).
    double seconds = 0;

    void operator+=(const Totals& other) {
      blocks += other.blocks;
      std::ranges::transform(by_status, other.by_status, by_status.begin(), std::plus());
      certified += other.certified;
      proofs += other.proofs;
      cycles += other.cycles;
      gap += other.gap;
      seconds += other.seconds;
    }
  };

  static std::string proof_note(const Result& result) {
    if (!result.no_proof.empty()) return "There is no proof: " + printable(result.no_proof) + ".\n";
    if (result.proof.empty()) return {};
    return "Its proof has " + std::to_string(result.proof.size()) +
           " bytes, which --json prints and --output saves.\n";
  }

  [[nodiscard]] Table table(const std::string& heading,
                            const std::vector<std::pair<std::string, Totals>>& rows) const {
    Table table{.columns = {heading, "blocks"}};
    for (const auto& [label, totals] : rows) table.rows.push_back({label, totals.blocks});
    const auto add_column = [&](std::string_view name, auto cell_of) {
      table.columns.emplace_back(name);
      for (std::size_t r = 0; r < rows.size(); ++r)
        table.rows[r].push_back(cell_of(rows[r].second));
    };
    for (std::size_t s = 0; s < all_.by_status.size(); ++s) {
      if (all_.by_status[s] == 0) continue;
      add_column(name_of(static_cast<Status>(s)), [s](const Totals& t) { return t.by_status[s]; });
    }
    if (all_.certified > 0) add_column("proofs", [](const Totals& t) { return t.proofs; });
    add_column("cycles", [](const Totals& t) { return Cell::number(t.cycles, 0); });
    if (all_.gap > 0) {
      add_column("gap %", [](const Totals& t) {
        return Cell::number(t.cycles > 0 ? 100 * t.gap / t.cycles : 0, 4);
      });
    }
    add_column("seconds", [](const Totals& t) { return Cell::number(t.seconds, 4); });
    return table;
  }

  Totals all_;
  std::map<std::string, Totals, std::less<>> by_group_;
  std::map<std::size_t, Totals> by_size_;
  std::string chart_;
};

}  // namespace supersched
