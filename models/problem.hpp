// A block on a machine, reduced to what bounds, heuristics and search need.
//
// Issue slots, units, occupancy and serializing all become reservations of resources. A basic
// block gains one artificial exit, which reserves nothing and follows every instruction by that
// instruction's occupancy, so everything past this file sees only superblocks.
//
// A treegion with one spine is a superblock too. One that forks keeps its `tree`, and gains an
// artificial exit of weight 0 after all its leaves.
//
// On an in-order machine the reservations are only a relaxation: every schedule keeps them, so
// bounds hold, but only the orders that `pipeline` runs are schedules.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/block.hpp"
#include "models/graph.hpp"
#include "models/machine.hpp"
#include "models/rules.hpp"
#include "models/tree.hpp"

namespace supersched {

struct LiveRanges;
struct Pipeline;
struct UnitOptions;

/// `amount` of a resource, for `length` cycles that begin `offset` cycles after issue.
struct Reservation {
  Index resource;
  Cycle offset;
  Cycle length;
  int amount;
};

/// What the machine sees of an instruction. Two of one kind can trade places in any schedule
/// without changing what is reserved.
struct Kind {
  /// Indexes Machine::units, or is the resource that stands for the units among which it chooses.
  /// kNoUnit if it reserves nothing.
  Index unit;
  Cycle occupancy;  ///< Its reservations all end this many cycles after issue, or sooner.
  bool serializing;
  Index first_reservation;
  Index reservation_count;
};

inline constexpr Index kNoUnit = -1;

struct Node {
  Index kind;
  Cycle latency;
  Cycle release;  ///< The first cycle allowed: its pin, or the block's `from`.
  bool pinned;    ///< It issues in exactly `release`.
  InstructionType type = InstructionType::kBranch;
  bool joined = false;       ///< On a pipeline, it comes directly after the node that it follows.
  Index follower = kNoNode;  ///< The node that is joined to this one.
};

struct Problem {
  /// Nodes below this are the block's instructions, with their indices.
  Index instruction_count = 0;
  std::vector<Node> nodes;
  Graph graph;
  /// In issue order, or in a tree one for each segment and then the artificial one. Every node has
  /// a path to the last.
  std::vector<Exit> exits;
  std::vector<Kind> kinds;
  std::vector<Reservation> reservations;
  /// Of each resource: the machine's units, the sets of unit_options.hpp, then the issue slots. A
  /// resource that can never be the only one to run out is reserved by nothing.
  std::vector<int> capacity;
  Cycle from = 1;
  Rules rules;
  /// Empty unless paths fork. Then capacities hold on each path, among the nodes that land on it.
  Tree tree;
  /// Null unless the machine is in order.
  std::shared_ptr<const Pipeline> pipeline;
  /// On a pipeline, the pinned nodes in the order in which they issue, before all others.
  std::vector<Index> pinned_order;
  /// The edges that have one. They are in the graph too.
  std::vector<Edge> greatest_delays;
  /// Null unless the block has values. They constrain only under Rule::kRegisters.
  std::shared_ptr<const LiveRanges> values;
  /// Null unless the machine has options.
  std::shared_ptr<const UnitOptions> options;

  /// Empty, or a valid schedule that a checked build lets no deduction cut off.
  Schedule known_schedule;

  [[nodiscard]] bool has(Rule rule) const { return rules.has(rule); }
  [[nodiscard]] bool has_side_constraints() const { return rules.has_any(kSideConstraints); }
  /// Whether `node` is on every path through `other`'s segment, whenever it issues. The nodes for
  /// which this holds, with one `other`, compete for resources as they would in a superblock.
  [[nodiscard]] bool on_path_to(Index node, Index other) const {
    return !has(Rule::kTree) || (node < instruction_count && other < instruction_count &&
                                 tree.leads_to(tree.home[node], tree.home[other]));
  }
  /// False for markers and the artificial exit. On a pipeline they take no place in the order, and
  /// come as soon as their edges allow.
  [[nodiscard]] bool is_real(Index node) const { return kind_of(node).unit != kNoUnit; }
  [[nodiscard]] Index size() const { return count_of(nodes); }
  [[nodiscard]] Index resource_count() const { return count_of(capacity); }
  [[nodiscard]] Index last_exit() const { return exits.back().node; }
  [[nodiscard]] const Kind& kind_of(Index node) const { return kinds[nodes[node].kind]; }
  [[nodiscard]] std::span<const Reservation> reservations_of(const Kind& kind) const {
    return std::span(reservations).subspan(kind.first_reservation, kind.reservation_count);
  }
  [[nodiscard]] std::span<const Reservation> reservations_of(Index node) const {
    return reservations_of(kind_of(node));
  }

  /// The sum of weight x cycle over the exits. Here a schedule has a cycle for every node.
  [[nodiscard]] Cost cost(std::span<const Cycle> schedule) const;
  /// A cost as users see it, with the weights divided by their sum.
  [[nodiscard]] double in_cycles(Cost cost) const;
  /// If the problem has a schedule, an optimal one issues nothing after this cycle.
  [[nodiscard]] Cycle horizon() const;
  /// Replaces the pins. `partial.cycles` may leave out the artificial exit.
  void pin(const Partial& partial);
  /// The present pins, with a cycle for every node.
  [[nodiscard]] Partial pins() const;

  /// A schedule of the block's instructions, with the artificial exit's cycle added if need be.
  [[nodiscard]] Schedule for_all_nodes(Schedule cycles) const;
};

/// Both are valid. Throws InputError if the machine lacks one of the block's classes, or the two
/// have rules that cannot be combined.
Problem make_problem(const Block& block, const Machine& machine);

}  // namespace supersched
