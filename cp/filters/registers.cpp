#include "cp/filters/registers.hpp"

#include <algorithm>
#include <numeric>

namespace supersched::cp {
namespace {

std::vector<Index> nodes_of_file(const LiveRanges& values, Index file) {
  std::vector<Index> nodes{0};  // A file whose values name no node must be checked too.
  for (const LiveRange& range : values.ranges) {
    if (range.file != file) continue;
    if (range.def != kNoNode) nodes.push_back(range.def);
    std::ranges::copy(values.uses_of(range), std::back_inserter(nodes));
  }
  return distinct(std::move(nodes));
}

}  // namespace

Registers::Registers(const LiveRanges& values, Index file)
    : Filter("registers", nodes_of_file(values, file)),
      values_(&values),
      limit_(values.limits[file]) {
  std::ranges::copy_if(values.ranges, std::back_inserter(ranges_),
                       [&](const LiveRange& range) { return range.file == file; });
  spans_.resize(ranges_.size());
}

template <class WindowOf>
void Registers::count_sure(WindowOf window_of, std::uint64_t& ticks) {
  Cycle end = 1;
  for (std::size_t v = 0; v < ranges_.size(); ++v) {
    const LiveRange& range = ranges_[v];
    Span span{range.def == kNoNode ? Window{0, 0} : window_of(range.def),
              range.live_out ? kNever : 0, kNoNode};
    for (const Index use : values_->uses_of(range)) {
      const Cycle first = window_of(use).first;
      span.last_use = first > span.needed_until ? use : span.last_use;
      span.needed_until = std::max(span.needed_until, first);
    }
    end = std::max(end, span.def.last + 1);
    spans_[v] = span;
  }
  sure_.assign(end + 1, 0);
  for (const Span& span : spans_) {
    ++sure_[span.def.last];
    --sure_[std::clamp(span.sure_end(), span.def.last, end)];
  }
  std::partial_sum(sure_.begin(), sure_.end(), sure_.begin());
  sure_.pop_back();
  ticks += 6 * ranges_.size() + sure_.size();
}

bool Registers::narrow(std::span<Window> windows, std::uint64_t& ticks) {
  count_sure([&](Index node) { return windows[node]; }, ticks);
  full_.clear();
  for (Cycle cycle = 0; cycle < count_of(sure_); ++cycle) {
    if (sure_[cycle] > limit_) return false;
    if (sure_[cycle] == limit_) full_.push_back(cycle);
  }
  if (full_.empty()) return true;
  ticks += 6 * ranges_.size();
  for (std::size_t v = 0; v < ranges_.size(); ++v) {
    const LiveRange& range = ranges_[v];
    const Span& span = spans_[v];
    const auto after_sure =
        std::ranges::lower_bound(full_, std::max(span.def.last, span.sure_end()));
    if (after_sure != full_.end()) {
      for (const Index use : values_->uses_of(range))
        windows[use].last = std::min(windows[use].last, *after_sure);
    }
    if (span.def.first == span.def.last) continue;
    Window& def = windows[range.def];
    if (after_sure != full_.end() && *after_sure == span.def.last)
      def.last = std::min(def.last, span.def.last - 1);
    const auto sure = std::ranges::lower_bound(full_, std::min(span.def.last, span.sure_end()));
    if (sure != full_.begin()) def.first = std::max(def.first, *(sure - 1) + 1);
  }
  return true;
}

bool Registers::is_full_without(const Span& span, Cycle cycle) const {
  return cycle < count_of(sure_) && sure_[cycle] - (span.is_sure(cycle) ? 1 : 0) >= limit_;
}

/// Says why the value is live in the cycle, if it is defined by then.
void Registers::explain_outlasting(Index value, Cycle cycle, std::vector<Literal>& reasons) const {
  const Span& span = spans_[value];
  if (span.needed_until <= cycle) {
    if (ranges_[value].def != kNoNode) reasons.push_back(at_least(ranges_[value].def, cycle));
  } else if (span.last_use != kNoNode) {
    reasons.push_back(at_least(span.last_use, cycle + 1));
  }
}

/// Says why `count` values are live in the cycle.
void Registers::explain_live(Cycle cycle, int count, Index except,
                             std::vector<Literal>& reasons) const {
  for (Index v = 0; count > 0; ++v) {
    if (v == except || !spans_[v].is_sure(cycle)) continue;
    --count;
    if (ranges_[v].def != kNoNode) reasons.push_back(at_most(ranges_[v].def, cycle));
    explain_outlasting(v, cycle, reasons);
  }
}

/// False if the literal does not follow from keeping this value out of a full cycle.
bool Registers::explain_by(Index value, Literal literal, std::vector<Literal>& reasons) const {
  const LiveRange& range = ranges_[value];
  const Span& span = spans_[value];
  const bool is_def = range.def == literal.node();
  const std::span<const Index> uses = values_->uses_of(range);
  if (!is_def && !(literal.is_upper() && std::ranges::find(uses, literal.node()) != uses.end()))
    return false;
  if (!literal.is_upper()) {
    for (Cycle c = literal.value - 1; c < std::min(span.sure_end(), count_of(sure_)); ++c) {
      if (!is_full_without(span, c)) continue;
      explain_outlasting(value, c, reasons);
      explain_live(c, limit_, value, reasons);
      return true;
    }
    return false;
  }
  // A use comes by a full cycle, and a def before one.
  const Cycle last = std::min(-literal.value + (is_def ? 1 : 0), count_of(sure_) - 1);
  for (Cycle c = last; c >= span.def.last; --c) {
    if (!is_full_without(span, c)) continue;
    if (range.def != kNoNode) reasons.push_back(at_most(range.def, c));
    explain_live(c, limit_, value, reasons);
    return true;
  }
  return false;
}

void Registers::explain(std::optional<Literal> literal, const Bounds& bounds,
                        std::vector<Literal>& reasons, std::uint64_t& ticks) {
  count_sure([&](Index node) { return Window{bounds.first(node), bounds.last(node)}; }, ticks);
  if (!literal) {
    const auto over = std::ranges::find_if(sure_, [&](int live) { return live > limit_; });
    return explain_live(static_cast<Cycle>(over - sure_.begin()), limit_ + 1, -1, reasons);
  }
  for (Index v = 0; v < count_of(ranges_); ++v) {
    if (explain_by(v, *literal, reasons)) return;
  }
  throw InternalError("a deduction from registers has no explanation");
}

}  // namespace supersched::cp
