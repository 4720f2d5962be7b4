// Sets of nodes as plain words. Search does little else than combine them, so they are all inline.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "models/types.hpp"

namespace supersched {

using Word = std::uint64_t;
using NodeSet = std::span<const Word>;
using MutableNodeSet = std::span<Word>;

inline constexpr unsigned kWordBits = 64;

constexpr std::size_t words_for(Index nodes) { return (nodes + kWordBits - 1) / kWordBits; }
constexpr Word bit_of(Index node) { return Word{1} << (static_cast<unsigned>(node) % kWordBits); }
constexpr std::size_t word_of(Index node) { return static_cast<unsigned>(node) / kWordBits; }

inline bool contains(NodeSet set, Index node) { return (set[word_of(node)] & bit_of(node)) != 0; }
inline void include(MutableNodeSet set, Index node) { set[word_of(node)] |= bit_of(node); }
inline void exclude(MutableNodeSet set, Index node) { set[word_of(node)] &= ~bit_of(node); }
inline void clear(MutableNodeSet set) { std::ranges::fill(set, 0); }

inline void unite(MutableNodeSet set, NodeSet other) {
  for (std::size_t w = 0; w < set.size(); ++w) set[w] |= other[w];
}

inline void intersect(MutableNodeSet set, NodeSet other) {
  for (std::size_t w = 0; w < set.size(); ++w) set[w] &= other[w];
}

inline Index count_members(NodeSet set) {
  Index count = 0;
  for (const Word word : set) count += std::popcount(word);
  return count;
}

/// The least member that is not below `node`, or kNoNode.
inline Index first_from(NodeSet set, Index node) {
  Word unseen = ~(bit_of(node) - 1);
  for (std::size_t w = word_of(node); w < set.size(); ++w, unseen = ~Word{0}) {
    if (const Word word = set[w] & unseen; word != 0) {
      return static_cast<Index>(w * kWordBits) + std::countr_zero(word);
    }
  }
  return kNoNode;
}

template <class Visit>
void for_each_member(NodeSet set, Visit visit) {
  for (std::size_t w = 0; w < set.size(); ++w) {
    for (Word word = set[w]; word != 0; word &= word - 1) {
      visit(static_cast<Index>(w * kWordBits) + std::countr_zero(word));
    }
  }
}

/// One set for each node.
class NodeMatrix {
 public:
  explicit NodeMatrix(Index nodes) : words_(words_for(nodes)), cells_(words_ * nodes) {}

  NodeSet operator[](Index row) const { return {cells_.data() + row * words_, words_}; }
  MutableNodeSet operator[](Index row) { return {cells_.data() + row * words_, words_}; }

 private:
  std::size_t words_;
  std::vector<Word> cells_;
};

}  // namespace supersched
