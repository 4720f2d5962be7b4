// Cuts a ready list down to the few choices that are worth weighing. Most decisions end here.
#pragma once

#include <span>
#include <vector>

#include "heuristics/learned/network/open_exits.hpp"

namespace supersched {

class Shortlister {
 public:
  /// `candidates` is a non-empty part of the ready list, in a state of one and the same problem.
  Shortlist operator()(const ListState& state, std::span<const Index> candidates);

  /// They have been counted for the last shortlist, if that has more than one option.
  [[nodiscard]] OpenExits& exits() { return *exits_; }

 private:
  struct KindEntry {
    ResourceSet resources = 0;
    int candidates = 0;
  };
  /// This says by how much one instruction is further from the exits than another.
  struct Lead {
    Cycle least;  // Only the exits that the other precedes count here.
    Cycle most;

    [[nodiscard]] bool is_clear() const { return least > 0 && most > 0; }
  };
  struct Contender {
    Index node;
    Cycle slack = kNever;
    float priority = 0;
  };

  ResourceSet contested_resources(const ListState& state, std::span<const Index> candidates);
  [[nodiscard]] ResourceSet resources_of(const Problem& problem, Index node) const {
    return kinds_[problem.nodes[node].kind].resources;
  }
  void admit(Index node);
  [[nodiscard]] bool dominates(Index first, Index second) const;
  [[nodiscard]] Lead lead_of(Index first, Index second) const;
  void keep_one_contest(const Problem& problem, ResourceSet contested);
  void drop_distant(Cycle length);
  Shortlist rank(const ListState& state, bool waits);

  std::vector<KindEntry> kinds_;
  std::optional<OpenExits> exits_;  // They are made at the first decision that needs it.
  std::vector<Contender> contenders_;
  ResourceSet starved_units_ = 0;  // These have no queue of work.
};

}  // namespace supersched
