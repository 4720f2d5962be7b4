// The one way to derive a problem from another, so that no rule is lost on the way.
#pragma once

#include <vector>

#include "models/problem.hpp"

namespace supersched {

class ProblemBuilder {
 public:
  /// The result is for the same machine, and has every rule of `source` but those that the caller
  /// means to drop. Throws InternalError if there is another that the builder cannot carry over.
  explicit ProblemBuilder(const Problem& source, Rules dropped = {});

  /// Copies a node of the source, and gives the copy. The artificial exit must come last.
  Node& copy(Index original);
  /// Adds a node that makes the given reservations, and gives its index.
  Index add(Cycle release, std::span<const Reservation> reservations = {});

  /// Copies each edge between two copied nodes.
  void copy_edges();
  void add_edge(const Edge& edge) { edges_.push_back(edge); }

  /// The index of a node's copy, or kNoNode.
  [[nodiscard]] Index copy_of(Index original) const { return copies_[original]; }

  /// `exits` name nodes of the result.
  [[nodiscard]] Problem finish(std::vector<Exit> exits);

 private:
  const Problem* source_;
  Problem problem_;
  std::vector<Index> copies_;
  std::vector<Index> originals_;
  std::vector<Edge> edges_;
};

}  // namespace supersched
