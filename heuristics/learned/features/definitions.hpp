// How features are defined. Only this folder needs it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "heuristics/learned/features/features.hpp"
#include "heuristics/learned/features/graph_facts.hpp"
#include "heuristics/priorities/exit_outlook.hpp"

namespace supersched {

/// The state in hand. It notes whether a formula looked at it: if not, the value never changes.
struct StateInView {
  const ListState* state = nullptr;
  std::uint64_t number = 0;  ///< Counts the states.
  bool was_read = false;
  std::optional<ExitOutlook> outlook{};
  std::uint64_t outlook_number = 0;
};

/// An instruction on a ready list.
struct Subject {
  GraphFacts& facts;
  StateInView& view;
  Index node;

  [[nodiscard]] const ListState& state() const {
    view.was_read = true;
    return *view.state;
  }
  /// Whether delaying it delays the exit of that number, as Speculative Hedge sees it.
  [[nodiscard]] bool helps(Index exit) const;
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
