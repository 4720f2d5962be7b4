#include "compiler/assembly/freedom.hpp"

#include <algorithm>
#include <cmath>

#include <boost/algorithm/string/case_conv.hpp>

#include "compiler/assembly/calling_convention.hpp"
#include "compiler/assembly/spelling.hpp"

namespace supersched::assembly {
namespace {

/// These are in instructions, with an eighth left for alignment. The first is AArch64's tbz.
constexpr Index kShortReach = 7000;
constexpr Index kLongReach = 229'000;
/// A longer loop has enough in one trip to fill its stalls.
constexpr Index kLongestOverlapped = 400;
constexpr Index kMostGrowth = 1000;
constexpr int kMostTimedTrips = 32;

bool is_narrow(const Statement& it) {
  constexpr std::array kDirectives{".byte",  ".hword", ".short", ".half",
                                   ".2byte", ".dc.b",  ".dc.w"};
  return std::ranges::count(kDirectives, boost::to_lower_copy(std::string(it.first_word()))) > 0;
}

/// Its statements must bear being written several times, and its branch turned round.
bool may_overlap(const Listing& listing, const CodeRegion& region, const RegionCode& code) {
  const auto all = std::span(listing.statements);
  Index first = region.statements.front();
  while (all[first - 1].kind < StatementKind::kLabel) --first;
  return code.size() <= kLongestOverlapped &&
         !retargeted(code.operations.back(), "", true).empty() &&
         !code.operations.back().instruction.joined &&
         std::ranges::none_of(code.operations, &Operation::is_fixed) &&
         std::ranges::none_of(
             all.first(region.statements.back() + 1).subspan(first), [](const Statement& it) {
               return it.kind == StatementKind::kAnchor || it.kind == StatementKind::kUnwind ||
                      (it.operations.size() > 1 && !it.references.empty());
             });
}

}  // namespace

Room::Room(const Listing& listing, Index instructions) {
  const std::vector<Statement>& all = listing.statements;
  reaches_.push_back({0, count_of(all), instructions});
  std::vector<Index> before{0};
  for (const Statement& it : all)
    before.push_back(before.back() +
                     std::max<Index>(count_of(it.operations), it.has_code() ? 1 : 0));
  for (Index k = 0; k < count_of(all); ++k) {
    const Statement& it = all[k];
    Reach reach{it.has_code() ? k : count_of(all), it.has_code() ? k : 0, 0};
    for (const Reference& each : it.references) {
      const Index label = listing.symbols[each.symbol].label;
      if (label == kAbsent || (it.has_code() && all[label].section != it.section)) continue;
      reach.first = std::min(reach.first, label);
      reach.last = std::max(reach.last, label);
    }
    if (reach.first >= reach.last || (!it.has_code() && !is_narrow(it))) continue;
    if (it.has_code()) {
      const bool is_short =
          it.operations.empty() || it.operations.back().mnemonic().starts_with("tb");
      const bool is_far = !it.operations.empty() && (it.operations.back().is_call() ||
                                                     it.operations.back().mnemonic() == "b");
      if (is_far) continue;
      reach.left = std::max(
          0, (is_short ? kShortReach : kLongReach) - before[reach.last] + before[reach.first]);
    }
    if (reach.left < instructions) reaches_.push_back(reach);
  }
}

Index Room::at(Index statement) const {
  Index least = reaches_.front().left;
  for (const Reach& it : reaches_) {
    if (it.first <= statement && statement <= it.last) least = std::min(least, it.left);
  }
  return least;
}

void Room::take(Index statement, Index instructions) {
  for (Reach& it : reaches_) {
    if (it.first <= statement && statement <= it.last) it.left -= instructions;
  }
}

Freedom freedom_of(const Listing& listing, const CodeRegion& region, const RegionCode& code,
                   const Room& room) {
  const CallingConvention& convention = convention_of(*listing.decoder);
  Freedom freedom{
      .spare = ~(convention.never_free | listing.promises_of(*region.owner->range).reserved)};
  // An unwinder takes a saved register to be untouched until a directive says where it is.
  if (std::ranges::any_of(code.operations, &Operation::is_fixed))
    freedom.spare &= ~convention.callee_saved;
  if (code.is_loop && region.trips.value_or(kUsualTrips) >= 2 &&
      may_overlap(listing, region, code)) {
    freedom.growth = std::min(room.at(region.statements.front()), kMostGrowth);
    freedom.trips =
        region.trips
            ? static_cast<int>(std::clamp<double>(std::round(*region.trips), 1, kMostTimedTrips))
            : kUsualTrips;
  }
  return freedom;
}

}  // namespace supersched::assembly
