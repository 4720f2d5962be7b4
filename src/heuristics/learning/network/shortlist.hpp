// Cuts a ready list down to the few choices that are worth weighing. Most decisions end here.
#pragma once

#include <memory>
#include <span>

#include "supersched/heuristics/learning/network/open_exits.hpp"

namespace supersched {

/// The most promising first.
struct Shortlist {
  std::array<Option, kMostOptions> items{};
  Index size = 0;

  void add(Option option) { items[size++] = option; }
  [[nodiscard]] std::span<const Option> options() const { return std::span(items).first(size); }
};

class Shortlister {
 public:
  /// `candidates` is a non-empty part of the ready list.
  Shortlist operator()(const ListState& state, std::span<const Index> candidates);

  /// As of the last shortlist with more than one option.
  [[nodiscard]] OpenExits& exits() { return *exits_; }

 private:
  struct Rival {
    float priority;
    Cycle slack;
    Index node;
  };

  void rank(const ListState& state, std::span<const Index> candidates);
  void offer(Shortlist& list, Index node) const;

  std::optional<OpenExits> exits_;  // Made at the first decision that needs it.
  std::vector<Rival> rivals_;
};

}  // namespace supersched
