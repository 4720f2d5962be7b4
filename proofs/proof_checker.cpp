// The checker supposes that some schedule costs less than the bound. Of all such schedules it
// takes the one whose cycles, read in the proof's order, come first in a dictionary. It keeps for
// each node a window of cycles in which that schedule must issue it, and each rule only removes
// cycles that the schedule cannot use. So once a window is empty, there is no such schedule.
//
// Nothing can overflow. A proof's numbers have 32 bits and are used in 64, an empty window never
// moves again, and so all windows stay within the horizon, which is below 2^22. Costs have 128
// bits, and take a weight below 2^40 times a cycle from each of fewer than 2^11 exits.
#include "proofs/proof_checker.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace supersched {
namespace {

using Time = std::int64_t;

constexpr std::int64_t kMostVisits = 1'000'000'000;

struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Neighbour {
  Index node;
  Cycle latency;
};

/// A node holds one of a resource for `length` cycles from its issue, and `extra` more in the
/// first.
struct Hold {
  Index node;
  Time length;
  Time extra;
};

struct Resource {
  Time capacity;
  std::vector<Hold> holds{};
};

/// Two instructions with the same needs can trade cycles, and no resource sees a change.
struct Needs {
  Index unit = -1;  // A marker and the end of a basic block have none.
  Cycle occupancy = 1;
  bool serializes = false;

  friend bool operator==(const Needs&, const Needs&) = default;
};

/// The block's rules on the machine, as docs/formats.md states them.
struct BlockRules {
  BlockRules(const Block& block, const Machine& machine)
      : exits(exits_of(block)),
        count(count_of(block.instructions)),
        size(exits.empty() ? count + 1 : count),
        needs(size),
        successors(size),
        predecessors(size) {
    for (const Unit& unit : machine.units) resources.push_back({unit.count});
    resources.push_back({machine.issue_width});
    for (Index i = 0; i < count; ++i) add_holds(i, block.instructions[i], machine);

    for (const Edge& edge : block.edges) add_edge(edge.from, edge.to, edge.latency);
    for (const Value& value : block.values) {
      for (const Index use : value.uses) add_edge(value.def.value_or(use), use, 0);
    }
    for (Index k = 1; k < count_of(exits); ++k) add_edge(exits[k - 1].node, exits[k].node, 0);
    if (exits.empty()) exits.push_back({count, 1});
    const Index last = exits.back().node;
    for (Index i = 0; i < count; ++i) add_edge(i, last, last == count ? needs[i].occupancy : 0);
    for (Index i = 0; i < size; ++i) {
      for (const auto [next, latency] : successors[i]) own_edges.push_back({i, next, latency});
    }
    sort_nodes();
  }

  /// A serializing instruction takes all of every resource in its issue cycle.
  void add_holds(Index node, const Instruction& instruction, const Machine& machine) {
    if (instruction.marker) return;
    const auto [unit, occupancy, serializes] =
        needs[node] = {machine.class_named(instruction.class_name).unit,
                       machine.ignore_occupancy ? 1 : instruction.occupancy,
                       instruction.serializing && !machine.ignore_serializing};
    const Index slots = count_of(machine.units);
    for (Index r = 0; r <= slots; ++r) {
      if (r != unit && r != slots && !serializes) continue;
      resources[r].holds.push_back(
          {node, r == unit ? occupancy : 1, serializes ? resources[r].capacity - 1 : 0});
    }
  }

  void add_edge(Index from, Index to, Cycle latency) {
    if (from == to) return;
    successors[from].push_back({to, latency});
    predecessors[to].push_back({from, latency});
  }

  /// With each node after its predecessors, one sweep finds all that the edges imply.
  void sort_nodes() {
    std::vector<Index> waiting(size);
    for (Index i = 0; i < size; ++i) {
      waiting[i] = count_of(predecessors[i]);
      if (waiting[i] == 0) order.push_back(i);
    }
    for (Index k = 0; k < count_of(order); ++k) {
      for (const Neighbour& next : successors[order[k]]) {
        if (--waiting[next.node] == 0) order.push_back(next.node);
      }
    }
  }

  std::vector<Exit> exits;
  Index count;  // It counts instructions, and `size` counts nodes.
  Index size;
  std::vector<Needs> needs;
  std::vector<Resource> resources;
  std::vector<std::vector<Neighbour>> successors;
  std::vector<std::vector<Neighbour>> predecessors;
  std::vector<Edge> own_edges;  // They leave out those from lemmas.
  std::vector<Index> order;
};

/// The cycles that are left for each node.
struct NodeWindows {
  struct Cycles {
    Time first;
    Time last;
    bool raised = false;  // The edges have yet to pass on that `first` has moved.
    bool lowered = false;
  };

  void raise(Index node, Time cycle) {
    Cycles& window = of[node];
    contradicted = contradicted || cycle > window.last;
    if (contradicted || cycle <= window.first) return;
    window.first = cycle;
    window.raised = true;
  }

  void lower(Index node, Time cycle) {
    Cycles& window = of[node];
    contradicted = contradicted || cycle < window.first;
    if (contradicted || cycle >= window.last) return;
    window.last = cycle;
    window.lowered = true;
  }

  std::vector<Cycles> of;
  bool counts_from_one = true;  // If not, cycles are counted from one node's.
  bool contradicted = false;
};

class ProofChecker {
 public:
  ProofChecker(const Block& block, const Machine& machine, const Proof& proof)
      : rules_(block, machine), proof_(proof) {
    start(block.partial);
    if (!proof.order.empty()) follow(proof.order);
  }

  void check() {
    // Each lemma and each step visits every node, so most huge proofs are refused before any work.
    for (const Proof::Lemma& lemma : proof_.lemmas)
      spend((1 + std::ssize(lemma.steps)) * rules_.size);
    settle(known_);
    for (Index k = 0; k < count_of(proof_.lemmas); ++k) {
      try {
        check_lemma(k);
      } catch (const Refusal& refusal) {
        throw Refusal(fmt::format("lemma {}: {}", k, refusal.what()));
      }
    }
    if (!known_.contradicted) throw Refusal("its lemmas lead to no contradiction");
  }

 private:
  /// Rule 1, the start. A node is in flight from its issue until it holds no unit and delays no
  /// successor. After the last pin and `from`, a cycle in which none is can be cut out, which
  /// breaks no rule and raises no cost. So if there is a schedule below the bound, one ends by the
  /// horizon.
  void start(const Partial& partial) {
    const auto pin_of = [&](Index i) {
      return i < count_of(partial.cycles) ? partial.cycles[i] : kUnscheduled;
    };
    Time last_start = 1;
    Time in_flight = 0;
    for (Index i = 0; i < rules_.size; ++i) {
      const bool is_end = i == rules_.count;
      pinned_.push_back(pin_of(i) != kUnscheduled);
      const Time first = pinned_[i] ? pin_of(i) : is_end ? 1 : partial.from;
      known_.of.push_back({first, first, true, true});
      last_start = std::max(last_start, first);
      Cycle span = rules_.needs[i].occupancy;
      for (const Neighbour& next : rules_.successors[i]) span = std::max(span, next.latency);
      in_flight += span;
    }
    horizon_ = last_start + in_flight;
    for (Index i = 0; i < rules_.size; ++i) {
      if (!pinned_[i]) known_.of[i].last = horizon_;
    }
  }

  void follow(const std::vector<Index>& order) {
    place_.assign(rules_.size, -1);
    for (Index k = 0; k < count_of(order); ++k) place_[existing(order[k])] = k;
    if (count_of(order) != rules_.size || std::ranges::min(place_) < 0)
      throw Refusal("its order must list each node once");
    rules_.order = order;
  }

  /// Rule 2, edges. A node issues at least an edge's latency after the edge's source. Last cycles
  /// have no bearing on first ones here or in rule 3, so one pass each way finds all that follows.
  void settle(NodeWindows& windows) {
    for (const Index i : rules_.order) {
      if (!std::exchange(windows.of[i].raised, false)) continue;
      spend(std::ssize(rules_.successors[i]));
      for (const auto [next, latency] : rules_.successors[i])
        windows.raise(next, windows.of[i].first + latency);
    }
    if (windows.counts_from_one && proof_.bound) apply_cost(windows, *proof_.bound);
    for (auto i = rules_.order.rbegin(); i != rules_.order.rend(); ++i) {
      if (!std::exchange(windows.of[*i].lowered, false)) continue;
      spend(std::ssize(rules_.predecessors[*i]));
      for (const auto [previous, latency] : rules_.predecessors[*i])
        windows.lower(previous, windows.of[*i].last - latency);
    }
  }

  /// Rule 3, the cost. It is below the bound, so an exit can be only as late as that allows with
  /// all the others in their first cycles.
  void apply_cost(NodeWindows& windows, Cost bound) const {
    Cost least = 0;
    for (const auto [node, weight] : rules_.exits) least += Cost{weight} * windows.of[node].first;
    if (least >= bound) {
      windows.contradicted = true;
      return;
    }
    const Cost spare = bound - 1 - least;
    for (const auto [node, weight] : rules_.exits) {
      const NodeWindows::Cycles window = windows.of[node];
      if (Cost{weight} * (window.last - window.first) > spare)
        windows.lower(node, window.first + static_cast<Time>(spare / weight));
    }
  }

  /// Rule 4, an interval. A resource offers its capacity in each cycle, and each node takes at
  /// least some of that wherever it issues. If those parts do not fit, there is no schedule. If
  /// they do, a node cannot issue where it would take more than its part and all that is spare.
  void apply_interval(NodeWindows& windows, const Proof::Interval& interval) {
    if (interval.resource < 0 || interval.resource >= count_of(rules_.resources))
      throw Refusal(fmt::format("there is no resource {}", interval.resource));
    if (interval.first > interval.last)
      throw Refusal(fmt::format("cycles {} to {} are no interval", interval.first, interval.last));
    const auto overlap = [&](Time start, Time length) {
      const Time end = std::min<Time>(start + length - 1, interval.last);
      return std::max<Time>(0, end - std::max<Time>(start, interval.first) + 1);
    };
    const auto load = [&](const Hold& hold, Time cycle) {
      return overlap(cycle, hold.length) + hold.extra * overlap(cycle, 1);
    };
    // An overlap rises and then falls as the start moves, so it is least at an end of the window.
    const auto least_load = [&](const Hold& hold) {
      const NodeWindows::Cycles& window = windows.of[hold.node];
      return std::min(overlap(window.first, hold.length), overlap(window.last, hold.length)) +
             hold.extra * std::min(overlap(window.first, 1), overlap(window.last, 1));
    };

    const Resource& resource = rules_.resources[interval.resource];
    Time spare = resource.capacity * (Time{interval.last} - interval.first + 1);
    for (const Hold& hold : resource.holds) spare -= least_load(hold);
    windows.contradicted = windows.contradicted || spare < 0;
    // A node has one hold on a resource, so its own window is still the one that was counted.
    for (const Hold& hold : resource.holds) {
      if (windows.contradicted) return;
      if (hold.length + hold.extra <= spare) continue;
      const Time room = least_load(hold) + spare;
      Time first = windows.of[hold.node].first;
      Time last = windows.of[hold.node].last;
      for (; first <= last && load(hold, first) > room; ++first) spend(1);
      for (; first <= last && load(hold, last) > room; --last) spend(1);
      windows.raise(hold.node, first);
      windows.lower(hold.node, last);
    }
  }

  /// Rule 5, a lemma. The schedule does not keep all of its assumptions. So if the windows ensure
  /// all but one, it breaks that one.
  void apply_lemma(NodeWindows& windows, const Proof::Lemma& lemma) {
    spend(std::ssize(lemma.from) + std::ssize(lemma.by));
    const auto may_be_sooner = [&](auto it) { return windows.of[it.node].first < it.cycle; };
    const auto may_be_later = [&](auto it) { return windows.of[it.node].last > it.cycle; };
    if (std::ranges::count_if(lemma.from, may_be_sooner) +
            std::ranges::count_if(lemma.by, may_be_later) >
        1) {
      return;
    }
    const auto from = std::ranges::find_if(lemma.from, may_be_sooner);
    const auto by = std::ranges::find_if(lemma.by, may_be_later);
    if (from != lemma.from.end()) {
      windows.lower(from->node, Time{from->cycle} - 1);
    } else if (by != lemma.by.end()) {
      windows.raise(by->node, Time{by->cycle} + 1);
    } else {
      windows.contradicted = true;
    }
  }

  /// A lemma holds if its opposite leads to a contradiction. It is then added to what is known.
  void check_lemma(Index k) {
    const Proof::Lemma& lemma = proof_.lemmas[k];
    if (lemma.edge && lemma.from.size() + lemma.by.size() > 0)
      throw Refusal("an edge takes no assumptions");
    if (!lemma.swap.empty()) return check_swap(lemma);
    lemma.edge ? assume_sooner(*lemma.edge) : assume_all(lemma);
    for (const Proof::Step& step : lemma.steps) {
      if (const Index* const earlier = std::get_if<Index>(&step)) {
        if (*earlier < 0 || *earlier >= k || proof_.lemmas[*earlier].edge ||
            !proof_.lemmas[*earlier].swap.empty())
          throw Refusal(fmt::format("{} is no earlier lemma with assumptions", *earlier));
        if (lemma.edge) throw Refusal("the steps for an edge must all be intervals");
        apply_lemma(assumed_, proof_.lemmas[*earlier]);
      } else {
        apply_interval(assumed_, std::get<Proof::Interval>(step));
      }
      settle(assumed_);
    }
    if (!assumed_.contradicted) throw Refusal("its steps lead to no contradiction");

    if (lemma.edge) {
      adopt(*lemma.edge);
    } else if (lemma.from.size() + lemma.by.size() <= 1) {
      apply_lemma(known_, lemma);
    } else {
      return;
    }
    settle(known_);
  }

  void adopt(const Edge& edge) {
    rules_.add_edge(edge.from, edge.to, edge.latency);
    known_.of[edge.from].raised = known_.of[edge.to].lowered = true;
  }

  void assume_all(const Proof::Lemma& lemma) {
    assumed_ = known_;
    for (const auto [node, cycle] : lemma.from) assumed_.raise(existing(node), cycle);
    for (const auto [node, cycle] : lemma.by) assumed_.lower(existing(node), cycle);
    settle(assumed_);
  }

  /// Rule 6, a new edge. Edges and resources are the same in every cycle, so rules 2 and 4 hold
  /// with cycles counted from the source's, as cycle 0. If the target cannot be sooner than the
  /// latency then, it never can. Pins, the cost and assumptions are about true cycles, and are not
  /// used.
  void assume_sooner(const Edge& edge) {
    spend(rules_.size);
    assumed_.of.assign(rules_.size, {-horizon_, horizon_});
    assumed_.counts_from_one = assumed_.contradicted = false;
    assumed_.raise(existing(edge.from), 0);
    assumed_.lower(edge.from, 0);
    assumed_.lower(existing(edge.to), Time{edge.latency} - 1);
    settle(assumed_);
  }

  /// Rule 7, a swap. In each pair, give the early node the sooner of the two cycles and the late
  /// one the other. That takes the same resources, moves no pin and delays no exit. If it also
  /// keeps the block's edges, the result is a schedule below the bound. Had anything moved, it
  /// would come before the checker's own in the dictionary. So no early node issues after its late
  /// one.
  void check_swap(const Proof::Lemma& lemma) {
    if (place_.empty()) throw Refusal("a swap needs the proof's order");
    if (lemma.edge || lemma.from.size() + lemma.by.size() + lemma.steps.size() > 0)
      throw Refusal("a swap takes nothing else");
    std::vector<Index> twin(rules_.size, kNoNode);
    for (const auto [early, late] : lemma.swap) {
      const bool is_exit = std::ranges::count(rules_.exits, late, &Exit::node) > 0;
      if (place_[existing(early)] >= place_[existing(late)] || twin[early] != kNoNode ||
          twin[late] != kNoNode || rules_.needs[early] != rules_.needs[late] || pinned_[early] ||
          pinned_[late] || is_exit) {
        throw Refusal(fmt::format("{} and {} cannot be a pair", early, late));
      }
      twin[early] = late;
      twin[late] = early;
    }
    spend(std::ssize(rules_.own_edges) + std::ssize(lemma.swap) * std::ssize(rules_.exits));
    for (const Edge& edge : rules_.own_edges) {
      if (!survives(edge, twin))
        throw Refusal(fmt::format("the swap may break the edge {} -> {}", edge.from, edge.to));
    }
    for (const auto [early, late] : lemma.swap) adopt({early, late, 0});
    settle(known_);
  }

  /// An edge is at risk if its source may take a later cycle, or its target a sooner one. It is
  /// safe if each cycle that the source may take is far enough from each that the target may take.
  /// If both ends are early or both are late, it is enough that their twins are as far apart.
  bool survives(const Edge& edge, const std::vector<Index>& twin) {
    const Index from_twin = twin[edge.from];
    const Index to_twin = twin[edge.to];
    const bool source_rises = from_twin != kNoNode && place_[from_twin] < place_[edge.from];
    const bool target_falls = to_twin != kNoNode && place_[to_twin] > place_[edge.to];
    if (!source_rises && !target_falls) return true;
    const auto apart = [&](Index from, Index to) {
      if (from == kNoNode || to == kNoNode) return false;
      if (known_.of[from].last + edge.latency <= known_.of[to].first) return true;
      assume_sooner({from, to, edge.latency});
      return assumed_.contradicted;
    };
    if (!target_falls) return apart(from_twin, to_twin) || apart(from_twin, edge.to);
    if (!source_rises) return apart(from_twin, to_twin) || apart(edge.from, to_twin);
    return apart(from_twin, to_twin) && apart(from_twin, edge.to) && apart(edge.from, to_twin);
  }

  [[nodiscard]] Index existing(Index node) const {
    if (node < 0 || node >= rules_.size)
      throw Refusal(fmt::format("there is no instruction {}", node));
    return node;
  }

  void spend(std::int64_t visits) {
    if ((visits_ += visits) > kMostVisits) throw Refusal(std::string(kTooLongToCheck));
  }

  BlockRules rules_;
  const Proof& proof_;
  Time horizon_ = 0;
  std::vector<bool> pinned_;
  std::vector<Index> place_;  // Each node's in the proof's order, if it has one.
  NodeWindows known_;         // These follow from the bound and the lemmas so far.
  NodeWindows assumed_;       // These follow from the opposite of the present lemma too.
  std::int64_t visits_ = 0;
};

}  // namespace

std::string_view uncovered_by_rules(const Block& block, const Machine& machine) {
  if (machine.in_order) return "in-order pipelines";
  if (!block.nodes.empty()) return "treegions";
  const auto chooses = [](const InstructionClass& known) { return !known.options.empty(); };
  return std::ranges::any_of(machine.classes, chooses) ? "a choice of units" : "";
}

std::string proof_fault(const Block& block, const Machine& machine, const Proof& proof) {
  if (const std::string_view what = uncovered_by_rules(block, machine); !what.empty())
    return fmt::format("proofs do not cover {}", what);
  try {
    ProofChecker(block, machine, proof).check();
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return {};
}

}  // namespace supersched
