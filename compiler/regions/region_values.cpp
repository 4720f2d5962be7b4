#include "compiler/regions/region_values.hpp"

#include <algorithm>

namespace supersched {

std::vector<Value> ValueFinder::of(const Region& region) {
  held_.resize(std::max(held_.size(), function_.registers.size() + region.renamed_from.size()));
  for (const Register reg : live_in_[region.nodes.front().block]) define(reg, reg, std::nullopt);
  const bool is_one_path =
      std::ranges::all_of(region.nodes, [](const auto& it) { return it.children.size() < 2; });
  std::vector<std::size_t> after_node;
  Index i = 0;
  for (const RegionNode& node : region.nodes) {
    if (node.parent >= 0) rewind(after_node[node.parent]);
    for (const Register reg : node.made_in_gap) define(reg, reg, region.nodes[node.parent].end);
    for (; i <= node.end; ++i) pass(region, i);
    for (const Register reg : node.needed_at_end) {
      if (is_one_path && node.children.empty()) {
        values_[held_[reg]].live_out = true;
      } else {
        use(reg, node.end);
      }
    }
    after_node.push_back(replaced_.size());
  }
  replaced_.clear();
  std::erase_if(values_, [&](const Value& value) {
    return value.def && region.operations[*value.def].is_call() && value.uses.empty() &&
           !value.live_out;
  });
  return std::exchange(values_, {});
}

void ValueFinder::define(Register reg, Register original, std::optional<Index> def) {
  replaced_.emplace_back(reg, std::exchange(held_[reg], count_of(values_)));
  values_.push_back({function_.files[original], def});
}

/// Liveness ensures that the register holds a value of this region.
void ValueFinder::use(Register reg, Index user) {
  Value& value = values_[held_[reg]];
  if (value.def != user && (value.uses.empty() || value.uses.back() != user)) {
    value.uses.push_back(user);
  }
}

void ValueFinder::pass(const Region& region, Index operation) {
  const Index named = count_of(region.outer_registers);
  const auto number = [&](Register reg) {
    return reg < named ? region.outer_registers[reg] : count_of(function_.registers) + reg - named;
  };
  for (const Register reg : region.operations[operation].uses) use(number(reg), operation);
  const std::vector<Register>& defs = region.operations[operation].defs;
  for (auto reg = defs.begin(); reg != defs.end(); ++reg) {
    if (std::find(defs.begin(), reg, *reg) != reg) continue;
    define(number(*reg), *reg < named ? number(*reg) : region.renamed_from[*reg - named],
           operation);
  }
}

void ValueFinder::rewind(std::size_t mark) {
  for (; replaced_.size() > mark; replaced_.pop_back()) {
    held_[replaced_.back().first] = replaced_.back().second;
  }
}

}  // namespace supersched
