#include "learning/tree_text.hpp"

#include <fmt/format.h>

#include "heuristics/learned/features/features.hpp"

namespace supersched {
namespace {

/// Writes the condition under which the outcome is from `first` to `last`, which is not all three.
std::string condition_text(const FeatureTest& test, int first, int last, std::string_view prefix) {
  const FeatureName& feature = feature_names()[test.feature];
  const bool middle = first <= 1 && last >= 1;
  const std::string_view sign = first == 0  ? (middle ? "<=" : "<")
                                : last == 2 ? (middle ? ">=" : ">")
                                            : "==";
  if (feature.scope == Scope::kInstruction)
    return fmt::format("i.{0} {1} j.{0}", feature.name, sign);
  const std::string name = std::string(prefix) + feature.name;
  // In code, a bound is written as the double that it equals, so that it compares as it does here.
  const auto number = [&](float bound) {
    return prefix.empty() ? fmt::format("{:g}", bound) : fmt::format("{}", double{bound});
  };
  if (sign == "==" && test.low == test.high) return fmt::format("{} == {}", name, number(test.low));
  if (sign == "==")
    return fmt::format("{0} >= {1} && {0} <= {2}", name, number(test.low), number(test.high));
  return fmt::format("{} {} {}", name, sign,
                     number(sign == "<" || sign == ">=" ? test.low : test.high));
}

/// Calls `visit(first, last)` for each run of outcomes with the same branch, the greatest first.
template <class Visit>
void for_each_distinct_branch(const DecisionTree& tree, Visit visit) {
  for (int last = kOutcomes - 1; last >= 0;) {
    int first = last;
    while (first > 0 && tree.branches[first - 1] == tree.branches[last]) --first;
    visit(first, last);
    last = first - 1;
  }
}

std::string_view verdict_text(const DecisionTree& leaf) {
  return leaf.first_wins ? "i goes first" : "j stays first";
}

void write_rules(std::string& text, const DecisionTree& tree, const std::string& indent) {
  for_each_distinct_branch(tree, [&](int first, int last) {
    const DecisionTree& branch = tree.branches[first];
    text += fmt::format("{}if {}:", indent, condition_text(tree.test, first, last, ""));
    text += branch.is_leaf() ? fmt::format(" {}\n", verdict_text(branch)) : "\n";
    if (!branch.is_leaf()) write_rules(text, branch, indent + "  ");
  });
}

void write_statements(std::string& text, const DecisionTree& tree, const std::string& indent) {
  if (tree.is_leaf()) {
    text += fmt::format("{}return {};\n", indent, tree.first_wins);
    return;
  }
  for_each_distinct_branch(tree, [&](int first, int last) {
    const DecisionTree& branch = tree.branches[first];
    if (first == 0) return write_statements(text, branch, indent);
    text += fmt::format("{}if ({})", indent, condition_text(tree.test, first, last, "context."));
    if (branch.is_leaf()) return write_statements(text, branch, " ");
    text += " {\n";
    write_statements(text, branch, indent + "  ");
    text += indent + "}\n";
  });
}

std::string struct_fields(const DecisionTree& tree, bool of_instruction) {
  std::string text;
  for (const Index f : tree.features()) {
    const FeatureName& feature = feature_names()[f];
    if ((feature.scope == Scope::kInstruction) != of_instruction) continue;
    text += fmt::format("  {} {};  // {}\n", of_instruction ? "double" : "float", feature.name,
                        feature.meaning);
  }
  return text;
}

}  // namespace

std::string tree_as_rules(const DecisionTree& tree) {
  if (tree.is_leaf()) return fmt::format("{}\n", verdict_text(tree));
  std::string text;
  write_rules(text, tree, "");
  return text;
}

std::string tree_as_cpp(const DecisionTree& tree) {
  const std::string context = struct_fields(tree, false);
  std::string text = fmt::format(
      "// A list-scheduling heuristic, learned by supersched train.\n"
      "struct Candidate {{\n{}}};\n\n",
      struct_fields(tree, true));
  if (!context.empty()) text += fmt::format("struct Context {{\n{}}};\n\n", context);
  text += fmt::format(
      "// Scan the ready list in source order. Replace the best so far, j, by each i that goes\n"
      "// before it.\n"
      "inline bool goes_before(const Candidate& i, const Candidate& j{}) {{\n",
      context.empty() ? "" : ", const Context& context");
  write_statements(text, tree, "  ");
  return text + "}\n";
}

}  // namespace supersched
