#include "compiler/assembly/rewriter.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "compiler/assembly/spelling.hpp"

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

/// A statement, with new text if there is any; or text that is no statement of the input.
struct Piece {
  Index statement = kAbsent;
  std::string text{};
};

class Rewriter {
 public:
  explicit Rewriter(const Listing& listing) : listing_(listing), all_(listing.statements) {
    for (const Symbol& it : listing.symbols) {
      if (it.name.starts_with(validator::kLoopLabel)) labels_.insert(it.name);
    }
  }

  /// Regions come in the file's order. Gives the first and last of the region's pieces.
  std::pair<Index, Index> add(const CodeRegion& region, const Plan& plan) {
    keep_until(lead_of(region.statements.front()));
    const Index first = count_of(pieces_);
    if (!plan.empty()) {
      const RegionCode code(listing_, region);
      overlaps_trips(plan) ? add_loop(region, code, plan) : reorder(region, code, plan);
      next_ = region.statements.back() + 1;
    }
    keep_until(region.statements.back() + 1);
    return {first, count_of(pieces_) - 1};
  }

  /// Also gives the line on which each piece starts.
  [[nodiscard]] std::string text(std::vector<Index>& lines) {
    keep_until(count_of(all_));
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
    for (const auto& [k, own_text] : pieces_) {
      lines.push_back(line);
      if (k != kAbsent && is_location(all_[k])) in_force = k;
      if (k != kAbsent && location_of[k] != kAbsent && location_of[k] != in_force) {
        in_force = location_of[k];
        append(bare_location(all_[in_force]), true);
      }
      // Statements that shared a line still do if they stay together.
      own_text.empty() ? append(all_[k].text, k != previous + 1) : append(own_text, true);
      previous = k;
    }
    append("", true);
    return text;
  }

 private:
  /// The first of the statements that lead up to an instruction.
  [[nodiscard]] Index lead_of(Index k) const {
    while (k > 0 && all_[k - 1].kind != StatementKind::kInstruction &&
           all_[k - 1].kind < StatementKind::kUnwind) {
      --k;
    }
    return k;
  }

  void keep_until(Index end) {
    for (; next_ < end; ++next_) pieces_.push_back({next_});
  }

  template <class Wanted>
  void keep(Index from, Index end, Wanted wanted) {
    for (Index k = from; k < end; ++k) {
      if (wanted(all_[k].kind)) pieces_.push_back({k});
    }
  }

  /// New text for a statement keeps its indentation, its comment and its kind of line end.
  [[nodiscard]] std::string line_like(Index k, std::string instruction) const {
    const Statement& it = all_[k];
    const std::size_t space = instruction.find(' ');
    if (space != std::string::npos && it.body.find('\t') == it.first_word().size())
      instruction[space] = '\t';
    const std::size_t start = it.text.find(it.body);
    const std::string_view rest = std::string_view(it.text).substr(start + it.body.size());
    return fmt::format("{}{}{}", start == 0 ? "\t" : it.text.substr(0, start), instruction,
                       rest.ends_with('\n') ? rest : "\n");
  }

  /// A statement that mentions a name which changes in the region is written as LLVM prints it.
  void add_instruction(const Operation& written, const Step& step, bool fills_in) {
    const Index k = written.statement;
    std::string text;
    if (step.is_respelled()) {
      const Operation it = step.applied_to(written, *listing_.decoder);
      const std::string& body = all_[k].body;
      const std::string target = boost::trim_copy(body.substr(body.rfind(',') + 1));
      text = line_like(
          k, written.transfers_control() ? retargeted(it, target, false) : it.instruction.op);
    } else if (fills_in) {
      for (const Operation& it : all_[k].operations) text += line_like(k, it.instruction.op);
    }
    pieces_.push_back({k, std::move(text)});
  }

  void reorder(const CodeRegion& region, const RegionCode& code, const Plan& plan) {
    const std::vector<Index> slots = statements_in_order(region, {});
    if (!std::ranges::is_permutation(slots, statements_in_order(region, plan))) {
      throw std::logic_error("internal error: a rewrite would lose a statement");
    }
    const Redefinitions redefinitions(listing_, slots.front(), slots.back());
    const auto is_other = [](StatementKind kind) { return kind != StatementKind::kFile; };
    keep(next_, slots.back(), std::not_fn(is_other));
    auto step = plan.begin();
    for (std::size_t s = 0; s < slots.size(); ++s) {
      const Operation& it = code.operations[step->operation];
      const Index lead = lead_of(slots[s]);
      keep(s == 0 ? next_ : slots[s - 1] + 1, lead, is_other);
      if (it.statement == slots[s]) {
        keep(lead, slots[s], is_other);
      } else {
        keep(lead, slots[s], [](auto kind) { return kind > StatementKind::kFile; });
        keep(lead_of(it.statement), it.statement,
             [](auto kind) { return kind < StatementKind::kFile; });
      }
      add_instruction(it, *step,
                      it.statement != slots[s] && redefinitions.affect(all_[it.statement]));
      step += count_of(all_[it.statement].operations);
    }
  }

  /// All else in the loop, such as comments and marks for a debugger, comes before its
  /// instructions.
  void add_loop(const CodeRegion& region, const RegionCode& code, const Plan& plan) {
    using enum Step::Kind;
    std::string start;
    do {
      start = fmt::format("{}{}", validator::kLoopLabel, ++loops_);
    } while (labels_.contains(start));
    const Index last = region.statements.back();
    const std::string_view end = all_[last].text.ends_with("\r\n") ? "\r\n" : "\n";
    const auto name_of = [&](int label) {
      return label == kEndLabel      ? start + std::string(validator::kLoopEnd)
             : label == kKernelLabel ? start + "_kernel"
                                     : fmt::format("{}_epilogue{}", start, label - kKernelLabel);
    };
    pieces_.push_back({.text = fmt::format("{}:{}", start, end)});
    keep(next_, last, [](auto kind) { return kind != StatementKind::kInstruction; });
    const Redefinitions redefinitions(listing_, region.statements.front(), last);
    for (auto step = plan.begin(); step != plan.end(); ++step) {
      if (step->kind == kOperation) {
        const Operation& it = code.operations[step->operation];
        add_instruction(it, *step, redefinitions.affect(all_[it.statement]));
        step += count_of(all_[it.statement].operations) - 1;
      } else if (step->kind == kLabel) {
        pieces_.push_back({.text = fmt::format("{}:{}", name_of(step->label), end)});
      } else if (step->kind == kJump) {
        pieces_.push_back({.text = fmt::format("\t{}\t{}{}", listing_.decoder->is_arm() ? "b" : "j",
                                               name_of(step->label), end)});
      } else if (step->kind == kCopy) {
        pieces_.push_back(
            {.text = fmt::format(
                 "\t{}{}", listing_.decoder->copy(step->from, step->to).instruction.op, end)});
      } else {
        pieces_.push_back(
            {last,
             line_like(last, retargeted(step->applied_to(code.operations.back(), *listing_.decoder),
                                        name_of(step->label), step->kind == kLeave))});
      }
    }
  }

  const Listing& listing_;
  const std::vector<Statement>& all_;
  std::vector<Piece> pieces_;
  Index next_ = 0;                // The statements before it have their pieces.
  std::set<std::string> labels_;  // An earlier run has left these.
  int loops_ = 0;
};

}  // namespace

std::vector<Index> statements_in_order(const CodeRegion& region, const Plan& plan) {
  std::vector<Index> statements = plan.empty() ? region.statements : std::vector<Index>{};
  for (const Step& step : plan) {
    if (step.operation != kAbsent) statements.push_back(region.statements[step.operation]);
  }
  statements.erase(std::ranges::unique(statements).begin(), statements.end());
  return statements;
}

Rewritten rewrite(const Listing& listing, std::span<const CodeRegion> regions,
                  const PlanRefs& plans) {
  Rewriter rewriter(listing);
  Rewritten rewritten;
  for (std::size_t r = 0; r < regions.size(); ++r)
    rewritten.lines.push_back(rewriter.add(regions[r], plans[r]));
  std::vector<Index> lines;
  rewritten.text = rewriter.text(lines);
  for (auto& [first, last] : rewritten.lines)
    std::tie(first, last) = std::pair(lines[first], lines[last]);
  return rewritten;
}

}  // namespace supersched::assembly
