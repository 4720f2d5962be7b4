// How features are defined. Only this folder needs it.
#pragma once

#include <functional>
#include <vector>

#include "heuristics/learned/features/features.hpp"

namespace supersched {

/// A formula is about this: an instruction on the ready list of a state.
struct Subject {
  Features& features;
  GraphFacts& facts;
  Index node;

  [[nodiscard]] const ListState& state() const {
    features.state_was_read_ = true;
    return *features.state_;
  }
  /// An instruction helps an exit if delaying it would delay that exit, as in Speculative Hedge.
  [[nodiscard]] bool helps(Index exit) const;
  [[nodiscard]] const Problem& problem() const { return facts.problem(); }
  [[nodiscard]] InstructionType type_of(Index i) const { return problem().nodes[i].type; }
  [[nodiscard]] double issue_width() const { return problem().capacity.back(); }
};

using Formula = std::function<double(const Subject&)>;

struct Definitions {
  std::vector<FeatureName> names;
  std::vector<Formula> formulas;
  Scope scope = Scope::kInstruction;  ///< The features that are added next get it.

  void add(std::string name, std::string meaning, Formula formula);
  /// Adds a feature for each type of instruction, whose name stands for "{}" in both texts.
  void add_by_type(std::string_view name, std::string_view meaning,
                   double (*formula)(const Subject&, InstructionType));
};

void define_instruction_features(Definitions& table);
void define_unit_features(Definitions& table);
void define_exit_features(Definitions& table);
void define_ready_list_features(Definitions& table);
void define_block_features(Definitions& table);

/// Counts how many more instructions of the type the units and issue slots can take in this cycle.
double free_slots(const Subject& subject, InstructionType type);

}  // namespace supersched
