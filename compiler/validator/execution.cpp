#include "compiler/validator/execution.hpp"

#include <numeric>
#include <string>
#include <utility>

namespace supersched::validator {

std::vector<Exit> Executor::run(std::span<const Statement* const> code,
                                const Units& seen_if_thrown) {
  std::vector<Value> registers(isa_.registers->getNumRegUnits());
  std::iota(registers.begin(), registers.end(), 0);
  Value memory = kMostUnits;
  std::vector<Event> events;
  std::vector<Exit> exits;
  const auto leave = [&](const Statement* branch, Value decision) {
    std::ranges::sort(events, {}, &Event::value);
    exits.push_back({branch, decision, registers, std::exchange(events, {})});
  };

  for (const Statement* instruction : code) {
    const Access access = instruction->access;
    std::vector<Value> operands;
    for (const Unit unit : instruction->reads) operands.push_back(registers[unit]);
    if (access == Access::kLoad || access == Access::kStore) {
      // What lies below the stack pointer is a signal handler's to overwrite.
      operands.insert(operands.end(), {memory, registers[isa_.stack_pointer]});
    }
    if (may_throw(*instruction, isa_)) {
      for (std::size_t unit = 0; unit < registers.size(); ++unit) {
        if (seen_if_thrown[unit]) operands.push_back(registers[unit]);
      }
    }
    const Value value = apply(*instruction, operands);
    Value result = value;
    for (const Unit unit : instruction->writes) registers[unit] = ++result;
    // A volatile load changes what later accesses see, as a store does.
    if (access == Access::kStore || (access == Access::kLoad && !promises_.no_volatile)) {
      memory = value;
    }
    if (access != Access::kNone || instruction->leaves_trace)
      events.push_back({value, instruction});
    if (instruction->flow == Flow::kBranch) leave(instruction, value);
  }
  leave(nullptr, 0);
  return exits;
}

Value Executor::apply(const Statement& instruction, const std::vector<Value>& operands) {
  std::string key(instruction.opcode);
  key.append(1, '\n').append(instruction.text).append(1, '\n');
  key.append(reinterpret_cast<const char*>(operands.data()), operands.size() * sizeof(Value));
  const auto [entry, is_new] = values_.try_emplace(key, next_);
  if (is_new) next_ += 1 + static_cast<Value>(instruction.writes.size());
  return entry->second;
}

}  // namespace supersched::validator
