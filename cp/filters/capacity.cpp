#include "cp/filters/capacity.hpp"

#include <algorithm>

#include "bounds/first_fit.hpp"

namespace supersched::cp {
namespace {

std::vector<Index> nodes_of(std::span<const Demand> demands) {
  std::vector<Index> nodes;
  nodes.reserve(demands.size());
  for (const Demand& demand : demands) {
    if (nodes.empty() || nodes.back() != demand.node) nodes.push_back(demand.node);
  }
  return nodes;
}

/// The fewest cycles of the interval that a task takes, wherever it begins.
Cycle overlap(Window start, Cycle length, Window interval) {
  return std::max(
      0, std::min({length, interval.last - interval.first + 1,
                   start.first + length - interval.first, interval.last + 1 - start.last}));
}

}  // namespace

Capacity::Capacity(std::vector<Demand> demands, int capacity, HallIntervals& hall)
    : Filter("hall-intervals", nodes_of(demands)),
      demands_(std::move(demands)),
      capacity_(capacity),
      hall_(&hall) {}

/// Lists the demands as tasks, with `own` for the target's window. The mirror negates every cycle.
void Capacity::list_tasks(const Bounds& bounds, bool mirrored, Index target, Window own) {
  tasks_.clear();
  for (const auto& [node, use] : demands_) {
    Window window{bounds.first(node), bounds.last(node)};
    if (mirrored) window = {-window.last, -window.first};
    if (node == target) window = own;
    const Cycle shift = mirrored ? 1 - use.offset - use.length : use.offset;
    tasks_.push_back({{window.first + shift, window.last + shift}, use.length, use.amount});
  }
}

Window Capacity::span_of_tasks() const {
  Window span{kNever, -kNever};
  for (const Task& task : tasks_)
    span = {std::min(span.first, task.start.first),
            std::max(span.last, task.start.last + task.length)};
  return span;
}

/// Places pieces first-fit by deadline. The first that fails ends an overloaded interval, and the
/// shortest such interval is the result.
std::optional<Window> Capacity::find_hall_overload(Cycle most_pieces, std::uint64_t& ticks) {
  constexpr std::uint64_t kTicksPerPiece = 16;
  const Window span = span_of_tasks();
  pieces_.clear();
  for (const auto [start, length, amount] : tasks_) {
    for (Cycle k = 0; k < std::min(length, most_pieces); ++k)
      pieces_.push_back({{start.first + k, start.last + k}, 1, amount});
  }
  std::ranges::sort(pieces_, {}, [](const Task& piece) { return piece.start.last; });
  cells_.assign(span.last - span.first + 1, 0);
  ticks += kTicksPerPiece * pieces_.size() + cells_.size();
  const auto failed = std::ranges::find_if(pieces_, [&](const Task& piece) {
    return fill_cells(cells_.data(), piece.start.first - span.first, piece.amount, capacity_) >
           piece.start.last - span.first;
  });
  if (failed == pieces_.end()) return std::nullopt;
  std::ranges::fill(cells_, 0);
  for (const Task& piece : std::span(pieces_.begin(), failed + 1))
    cells_[piece.start.first - span.first] += piece.amount;
  Window interval{failed->start.last + 1, failed->start.last};
  for (int excess = 0; excess <= 0;) excess += cells_[--interval.first - span.first] - capacity_;
  return interval;
}

/// A cycle that the tasks' sure use overloads. With a target, the last such that the target takes.
std::optional<Window> Capacity::find_sure_overload(Index target) {
  const Window span = span_of_tasks();
  cells_.assign(span.last - span.first + 1, 0);
  for (const auto [start, length, amount] : tasks_) {
    for (Cycle c = start.last; c < start.first + length; ++c) cells_[c - span.first] += amount;
  }
  for (Index k = 0; k < count_of(tasks_); ++k) {
    if (target != kNoNode && demands_[k].node != target) continue;
    for (Cycle c = tasks_[k].start.first + tasks_[k].length - 1; c >= tasks_[k].start.last; --c) {
      if (cells_[c - span.first] > capacity_) return Window{c, c};
    }
  }
  return std::nullopt;
}

Overload Capacity::overload_at(Window interval, bool mirrored) const {
  return {demands_.front().use.resource,
          mirrored ? Window{-interval.last, -interval.first} : interval};
}

std::optional<Overload> Capacity::find_overload(const Bounds& bounds, Index side,
                                                std::uint64_t& ticks) {
  const Literal end{side, bounds.by_side[side]};
  list_tasks(bounds, end.is_upper(), kNoNode, {});
  std::optional<Window> interval = find_hall_overload(kNever, ticks);
  if (!interval) {
    list_tasks(bounds, end.is_upper(), end.node(), {end.value, end.value});
    interval = find_sure_overload(end.node());
  }
  return interval ? std::optional(overload_at(*interval, end.is_upper())) : std::nullopt;
}

void Capacity::explain_overload(Window interval, bool mirrored, std::vector<Literal>& reasons) {
  overloads_.push_back(overload_at(interval, mirrored));
  int excess = -capacity_ * (interval.last - interval.first + 1);
  for (const auto [start, length, amount] : tasks_)
    excess += amount * overlap(start, length, interval);
  for (Index k = 0; k < count_of(tasks_); ++k) {
    const auto [start, length, amount] = tasks_[k];
    const Cycle cycles = overlap(start, length, interval);
    if (cycles == 0) continue;
    if (amount * cycles < excess) {
      excess -= amount * cycles;
      continue;
    }
    // These are the widest bounds that still force that overlap.
    const Window widest{interval.first + cycles - length, interval.last + 1 - cycles};
    const auto& [node, use] = demands_[k];
    const Cycle shift = mirrored ? use.offset + length - 1 : use.offset;
    reasons.push_back(at_least(node, (mirrored ? -widest.last : widest.first) - shift));
    reasons.push_back(at_most(node, (mirrored ? -widest.first : widest.last) - shift));
  }
}

/// Assumes the literal's opposite, and refutes that. An upper bound is a lower one in the mirror.
/// Either one Hall interval does it, or the target is pushed past one full cycle after another.
void Capacity::explain(std::optional<Literal> literal, const Bounds& bounds,
                       std::vector<Literal>& reasons, std::uint64_t& ticks) {
  overloads_.clear();
  const bool mirrored = literal && literal->is_upper();
  const Index target = literal ? literal->node() : kNoNode;
  const auto first_reason = std::ssize(reasons);
  for (Window assumed = literal ? Window{bounds.by_side[literal->side], literal->value - 1}
                                : Window{};
       assumed.first <= assumed.last;) {
    list_tasks(bounds, mirrored, target, assumed);
    if (const std::optional<Window> interval = find_hall_overload(kMostPieces, ticks)) {
      explain_overload(*interval, mirrored, reasons);
      break;
    }
    list_tasks(bounds, mirrored, target, {assumed.first, assumed.first});
    const std::optional<Window> full = find_sure_overload(target);
    if (!full) {  // The filter counted pieces of a long reservation that were left out above.
      list_tasks(bounds, mirrored, target, assumed);
      const std::optional<Window> interval = find_hall_overload(kNever, ticks);
      if (!interval) throw InternalError("a deduction from capacity has no explanation");
      explain_overload(*interval, mirrored, reasons);
      break;
    }
    const std::size_t step = reasons.size();
    explain_overload(*full, mirrored, reasons);
    // The overload needs the target to be no later than its reasons say, so the next step starts
    // there.
    assumed.first = kNever;
    for (const Literal reason : std::span(reasons).subspan(step)) {
      if (literal && reason.side == literal->negated().side)
        assumed.first = std::min(assumed.first, reason.negated().value);
    }
  }
  // Of the target's own bounds, only those that held before remain: the rest were assumed or
  // derived.
  const auto is_assumed = [&](Literal reason) {
    return reason.node() == target && (reason.side != literal->side || !bounds.holds(reason));
  };
  reasons.erase(std::remove_if(reasons.begin() + first_reason, reasons.end(), is_assumed),
                reasons.end());
}

}  // namespace supersched::cp
