#include "compiler/assembly/rewriter.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "compiler/assembly/region_block.hpp"

namespace supersched::assembly {
namespace {

bool is_location(const Statement& it) { return boost::iequals(it.first_word(), ".loc"); }

/// The directive with its file, line and column alone: its flags and view must not come twice.
std::string bare_location(const Statement& location) {
  const std::string_view body = location.body;
  const std::size_t end = body.find_first_not_of(" \t0123456789", location.first_word().size());
  return fmt::format("\t{}{}\n", body.substr(0, body.find_last_not_of(" \t", end - 1) + 1),
                     location.text.ends_with("\r\n") ? "\r" : "");
}

class Rewriter {
 public:
  explicit Rewriter(const Listing& listing)
      : listing_(listing), all_(listing.statements), order_(all_.size()), filled_in_(all_.size()) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  /// The first of the statements that lead up to an instruction.
  [[nodiscard]] Index lead_of(Index k) const {
    while (k > 0 && all_[k - 1].kind != StatementKind::kInstruction &&
           all_[k - 1].kind < StatementKind::kUnwind) {
      --k;
    }
    return k;
  }

  void reorder(std::span<const Index> slots, std::span<const Index> moved) {
    if (!std::ranges::is_permutation(slots, moved)) {
      throw std::logic_error("internal error: a rewrite would lose a statement");
    }
    const Redefinitions redefinitions(listing_, slots.front(), slots.back());
    const Index first = lead_of(slots.front());
    Index place = first;
    const auto emit = [&](Index from, Index end, auto wanted) {
      for (Index k = from; k < end; ++k) {
        if (wanted(all_[k].kind)) order_[place++] = k;
      }
    };
    const auto is_other = [](StatementKind kind) { return kind != StatementKind::kFile; };
    emit(first, slots.back(), std::not_fn(is_other));
    for (std::size_t s = 0; s < slots.size(); ++s) {
      const Index lead = lead_of(slots[s]);
      emit(s == 0 ? first : slots[s - 1] + 1, lead, is_other);
      if (moved[s] == slots[s]) {
        emit(lead, slots[s], is_other);
      } else {
        emit(lead, slots[s], [](auto kind) { return kind > StatementKind::kFile; });
        emit(lead_of(moved[s]), moved[s], [](auto kind) { return kind < StatementKind::kFile; });
        filled_in_[moved[s]] = redefinitions.affect(all_[moved[s]]);
      }
      order_[place++] = moved[s];
    }
  }

  /// Also gives the line on which each place of the new order starts.
  [[nodiscard]] std::string text(std::vector<Index>& lines) const {
    std::vector<Index> location_of(all_.size(), kAbsent);
    for (Index k = 0, last = kAbsent; k < count_of(all_); ++k) {
      if (is_location(all_[k])) last = k;
      if (all_[k].has_code()) location_of[k] = last;
    }
    std::string text;
    Index line = 1;
    const auto append = [&](std::string_view piece, bool on_new_line) {
      const std::size_t size = text.size();
      if (on_new_line && size > 0 && text.back() != '\n') text += '\n';
      text += piece;
      line += static_cast<Index>(std::ranges::count(std::string_view(text).substr(size), '\n'));
    };
    Index in_force = kAbsent;
    Index previous = kAbsent;
    for (const Index k : order_) {
      lines.push_back(line);
      if (is_location(all_[k])) in_force = k;
      if (location_of[k] != kAbsent && location_of[k] != in_force) {
        in_force = location_of[k];
        append(bare_location(all_[in_force]), true);
      }
      // Statements that shared a line still do if they stay together.
      if (!filled_in_[k]) append(all_[k].text, k != previous + 1);
      for (const Operation& it : all_[k].operations) {
        if (filled_in_[k]) append(fmt::format("\t{}\n", it.instruction.op), true);
      }
      previous = k;
    }
    append("", true);
    lines.push_back(line);
    return text;
  }

 private:
  const Listing& listing_;
  const std::vector<Statement>& all_;
  std::vector<Index> order_;
  std::vector<bool> filled_in_;  // Such a statement is written as LLVM prints it.
};

}  // namespace

std::vector<Index> statements_in_order(const CodeRegion& region, const Order& order) {
  std::vector<Index> statements = region.statements;
  std::ranges::transform(order, statements.begin(), [&](Index i) { return region.statements[i]; });
  statements.erase(std::ranges::unique(statements).begin(), statements.end());
  return statements;
}

Rewritten rewrite(const Listing& listing, std::span<const CodeRegion> regions,
                  std::span<const Order> orders) {
  Rewriter rewriter(listing);
  for (std::size_t r = 0; r < regions.size(); ++r) {
    if (orders[r].empty()) continue;
    rewriter.reorder(statements_in_order(regions[r], {}),
                     statements_in_order(regions[r], orders[r]));
  }
  std::vector<Index> lines;
  Rewritten rewritten{rewriter.text(lines), {}};
  for (const CodeRegion& region : regions) {
    rewritten.lines.emplace_back(lines[rewriter.lead_of(region.statements.front())],
                                 lines[region.statements.back()]);
  }
  return rewritten;
}

}  // namespace supersched::assembly
