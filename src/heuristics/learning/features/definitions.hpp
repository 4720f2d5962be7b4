// How features are defined. Only this folder needs it.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "supersched/heuristics/learning/features/block_facts.hpp"
#include "supersched/heuristics/learning/features/features.hpp"

namespace supersched {

/// An instruction on a ready list.
struct Subject {
  BlockFacts& facts;
  const ListState& state;
  Index node;
  /// Whether delaying the node delays the exit of that number, as Speculative Hedge sees it.
  const std::function<bool(Index node, Index exit)>& helps;

  [[nodiscard]] const Problem& problem() const { return facts.problem(); }
  [[nodiscard]] InstructionType type_of(Index i) const { return problem().nodes[i].type; }
  [[nodiscard]] double issue_width() const { return problem().capacity.back(); }
};

using Formula = std::function<double(const Subject&)>;

struct Definitions {
  std::vector<FeatureName> names;
  std::vector<Formula> formulas;
  Scope scope = Scope::kBlock;  ///< Of those that are added next.

  void add(std::string name, std::string meaning, Formula formula);
  /// One feature for each type of instruction, whose name stands for "{}" in both texts.
  void add_by_type(std::string_view name, std::string_view meaning,
                   double (*formula)(const Subject&, InstructionType));
};

void define_block_features(Definitions& table);
void define_ready_list_features(Definitions& table);
void define_instruction_features(Definitions& table);
void define_exit_features(Definitions& table);

/// How many more instructions of the type the units and issue slots can take in this cycle.
double free_slots(const Subject& subject, InstructionType type);

}  // namespace supersched
