#include "compiler/assembly/rewriter.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <fmt/format.h>

namespace supersched::assembly {
namespace {

constexpr Index kNoLine = -1;

bool is_carried(const Line& line) {
  return line.kind == LineKind::kComment || line.kind == LineKind::kLocation ||
         line.kind == LineKind::kAnchor;
}

/// The directive with its file, line and column alone: its flags and view must not come twice.
std::string bare_location(const Line& location) {
  std::vector<std::string_view> words = words_of(location.statement);
  const auto is_number = [](std::string_view word) { return word[0] >= '0' && word[0] <= '9'; };
  words.erase(std::find_if_not(words.begin() + 1, words.end(), is_number), words.end());
  return fmt::format("\t{}{}\n", fmt::join(words, " "), location.text.ends_with('\r') ? "\r" : "");
}

}  // namespace

std::vector<Index> lines_in_order(const Region& region, std::span<const Index> order) {
  std::vector<Index> lines;
  for (const Index i : order) {
    if (i < count_of(region.lines)) lines.push_back(region.lines[i]);
  }
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  return lines;
}

Rewriter::Rewriter(const Listing& listing) : listing_(&listing), order_(listing.lines.size()) {
  std::iota(order_.begin(), order_.end(), 0);
}

/// The first of the lines that lead up to an instruction.
Index Rewriter::lead_of(Index line) const {
  while (line > 0 && listing_->lines[line - 1].kind != LineKind::kInstruction &&
         listing_->lines[line - 1].kind < LineKind::kUnwind) {
    --line;
  }
  return line;
}

void Rewriter::reorder(const Region& region, std::span<const Index> lines) {
  std::vector<Index> slots = region.lines;
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  std::vector<Index> sorted(lines.begin(), lines.end());
  std::ranges::sort(sorted);
  if (sorted != slots) throw std::logic_error("internal error: a rewrite would lose a line");

  const Index first = lead_of(slots.front());
  Index place = first;
  const auto emit = [&](Index from, Index end, auto wanted) {
    for (Index k = from; k < end; ++k) {
      if (wanted(listing_->lines[k])) order_[place++] = k;
    }
  };
  const auto is_file = [](const Line& line) { return line.kind == LineKind::kFile; };
  const auto is_other = [&](const Line& line) { return !is_file(line); };
  emit(first, slots.back(), is_file);
  for (std::size_t s = 0; s < slots.size(); ++s) {
    const Index lead = lead_of(slots[s]);
    emit(s == 0 ? first : slots[s - 1] + 1, lead, is_other);
    if (lines[s] == slots[s]) {
      emit(lead, slots[s], is_other);
    } else {
      emit(lead, slots[s], [](const Line& line) { return line.kind == LineKind::kMark; });
      emit(lead_of(lines[s]), lines[s], is_carried);
    }
    order_[place++] = lines[s];
  }
}

std::string Rewriter::text(bool repeat_locations) const {
  const std::vector<Line>& lines = listing_->lines;
  std::vector<Index> location_of(lines.size(), kNoLine);
  for (Index k = 0, last = kNoLine; repeat_locations && k < count_of(lines); ++k) {
    if (lines[k].mnemonic() == ".loc") last = k;
    if (lines[k].has_code()) location_of[k] = last;
  }
  std::string text;
  Index in_force = kNoLine;
  for (const Index k : order_) {
    if (lines[k].mnemonic() == ".loc") in_force = k;
    if (location_of[k] != kNoLine && location_of[k] != in_force) {
      in_force = location_of[k];
      text += bare_location(lines[in_force]);
    }
    text.append(lines[k].text) += '\n';
  }
  text.pop_back();
  return text;
}

}  // namespace supersched::assembly
