#include "compiler/validator/execution.hpp"

#include <utility>

#include "compiler/validator/liveness.hpp"

namespace supersched::validator {
namespace {

bool is_event(const Statement& instruction) {
  return instruction.access != Access::kNone || instruction.leaves_trace;
}

bool is_ordered(const Statement& instruction) {
  return instruction.access == Access::kLoad || instruction.access == Access::kStore;
}

}  // namespace

Reference::Reference(const InstructionSet& instruction_set, const Instructions& code, int trips,
                     const Units& seen_if_thrown)
    : isa(instruction_set), seen_if_thrown_(seen_if_thrown) {
  Registers registers = initial_registers();
  for (int trip = 0; trip < trips; ++trip) {
    for (const Statement* instruction : code) {
      const std::uint32_t identity = identify(*instruction, registers);
      write_results(
          *instruction,
          is_event(*instruction) ? add_event(*instruction, identity, registers) : identity + 1,
          registers);
      if (instruction->flow == Flow::kBranch)
        exits.push_back({instruction, identity, registers, events.size()});
    }
  }
  exits.push_back({nullptr, 0, std::move(registers), events.size()});
}

Registers Reference::initial_registers() const {
  Registers registers;
  for (std::uint32_t unit = 0; unit < isa.registers->getNumRegUnits(); ++unit)
    registers.push_back({unit});
  return registers;
}

std::uint32_t Reference::fresh(const Statement& instruction) {
  return std::exchange(next_, next_ + 1 + static_cast<std::uint32_t>(instruction.writes.size()));
}

std::uint32_t Reference::identify(const Statement& instruction, const Registers& registers) {
  std::vector<Value> operands;
  for (const Unit unit : instruction.reads) operands.push_back(registers[unit]);
  if (instruction.reach.has_offset)
    operands.back() = evaluate(*instruction.reach.address, registers);
  // RISC-V's assembler swaps these to compress them, depending on the registers.
  if (holds_any("|AND|OR|XOR|ADDW|MUL|", {"|" + instruction.opcode + "|"}))
    std::ranges::sort(operands);
  // What lies below the stack pointer is a signal handler's to overwrite.
  if (is_ordered(instruction)) operands.push_back(registers[isa.stack_pointer]);
  for (std::size_t unit = 0; may_throw(instruction, isa) && unit < registers.size(); ++unit) {
    if (seen_if_thrown_[unit]) operands.push_back(registers[unit]);
  }
  std::string key =
      instruction.test.empty() ? instruction.opcode + '\n' + instruction.text : instruction.test;
  key += '\n';
  for (const Value& value : operands) {
    key.append(reinterpret_cast<const char*>(&value.multiples), sizeof value.multiples);
    key.append(reinterpret_cast<const char*>(&value.constant), sizeof value.constant);
  }
  const auto [entry, is_new] = identities_.try_emplace(key);
  if (is_new) entry->second = fresh(instruction);
  return entry->second;
}

void Reference::write_results(const Statement& instruction, std::uint32_t results,
                              Registers& registers) {
  const Value sum = instruction.sum ? evaluate(*instruction.sum, registers) : Value{};
  for (const Unit unit : instruction.writes) registers[unit] = {results++};
  if (instruction.sum) registers[instruction.writes.front()] = sum;
}

Reference::Multiples Reference::multiples_of(std::uint32_t number) const {
  const auto found = terms_of_.find(number);
  return found == terms_of_.end() ? Multiples{{number, 1}} : *found->second;
}

Value Reference::evaluate(const Sum& sum, const Registers& registers) {
  Value result = registers[sum.first];
  result.constant += sum.constant;
  if (!sum.second) return result;
  result.constant += sum.factor * registers[*sum.second].constant;
  Multiples all = multiples_of(result.multiples);
  for (const auto& [unknown, times] : multiples_of(registers[*sum.second].multiples)) {
    if ((all[unknown] += sum.factor * times) == 0) all.erase(unknown);
  }
  if (all.size() == 1 && all.begin()->second == 1) return {all.begin()->first, result.constant};
  const auto [entry, is_new] = sums_.emplace(std::move(all), next_);
  if (is_new) terms_of_[next_++] = &entry->first;
  return {entry->second, result.constant};
}

/// Gives its results. A load has those of its last twin, unless memory may have changed since.
std::uint32_t Reference::add_event(const Statement& instruction, std::uint32_t identity,
                                   const Registers& registers) {
  Event event{&instruction, exits.size(), {}, identity + 1};
  if (instruction.reach.address) event.address = evaluate(*instruction.reach.address, registers);
  std::vector<std::size_t>& twins = events_of[identity];
  if (instruction.access == Access::kLoad && !twins.empty()) {
    const bool may_differ =
        std::ranges::any_of(std::span(events).subspan(twins.back()),
                            [&](const Event& since) { return keep_order(since, event); });
    event.results = may_differ ? fresh(instruction) : events[twins.back()].results;
  }
  twins.push_back(events.size());
  return events.emplace_back(event).results;
}

bool Reference::are_apart(const Event& a, const Event& b) const {
  const Reach& first = a.instruction->reach;
  const Reach& second = b.instruction->reach;
  const auto avoids_stack = [&](const Statement& it) {
    const std::vector<Unit>& units =
        it.reach.address_units.empty() ? it.reads : it.reach.address_units;
    return std::ranges::count(units, isa.stack_pointer) +
               std::ranges::count(units, isa.frame_pointer) ==
           0;
  };
  if ((first.is_private && avoids_stack(*b.instruction)) ||
      (second.is_private && avoids_stack(*a.instruction)))
    return true;
  const int shared = ~a.instruction->promises->exclusive;
  if (first.arguments != 0 && second.arguments != 0 && (first.arguments & second.arguments) == 0 &&
      ((first.arguments & shared) == 0 || (second.arguments & shared) == 0)) {
    return true;
  }
  if (!a.address || !b.address || a.address->multiples != b.address->multiples) return false;
  // Pointers may have 32 bits.
  const auto gap = static_cast<std::uint32_t>(b.address->constant - a.address->constant);
  return gap >= static_cast<std::uint32_t>(first.size) &&
         -gap >= static_cast<std::uint32_t>(second.size);
}

bool Reference::keep_order(const Event& a, const Event& b) const {
  const Statement& first = *a.instruction;
  const Statement& second = *b.instruction;
  if (!is_ordered(first) || !is_ordered(second)) return false;
  if (first.reach.is_volatile && second.reach.is_volatile) return true;
  if (first.access == Access::kLoad && second.access == Access::kLoad) return false;
  return may_throw(first, isa) || may_throw(second, isa) || !are_apart(a, b);
}

Follower::Follower(Reference& reference, std::size_t branches)
    : reference_(&reference),
      registers_(branches == 0 ? reference.initial_registers()
                               : reference.exits[branches - 1].registers),
      branches_(branches),
      has_run_(reference.events.size()),
      first_waiting_(branches == 0 ? 0 : reference.exits[branches - 1].events) {
  std::fill_n(has_run_.begin(), first_waiting_, true);
}

Reason Follower::run(const Statement& instruction) {
  const std::uint32_t identity = reference_->identify(instruction, registers_);
  std::uint32_t results = identity + 1;
  if (is_event(instruction)) {
    const std::vector<Reference::Event>& events = reference_->events;
    const std::vector<std::size_t>& twins = reference_->events_of[identity];
    const auto own =
        std::ranges::partition_point(twins, [&](std::size_t k) { return has_run_[k]; });
    if (own == twins.end() || events[*own].branches > branches_) {
      return on_line(instruction) + " does what the input does not do there";
    }
    for (std::size_t k = first_waiting_; k < *own; ++k) {
      if (has_run_[k] || !reference_->keep_order(events[k], events[*own])) continue;
      return on_line(instruction) + " passes the access on the input's " +
             on_line(*events[k].instruction);
    }
    has_run_[*own] = true;
    while (first_waiting_ < has_run_.size() && has_run_[first_waiting_]) ++first_waiting_;
    results = events[*own].results;
  }
  reference_->write_results(instruction, results, registers_);
  if (instruction.flow != Flow::kBranch) return {};
  const Reference::Exit& exit = reference_->exits[branches_++];
  if (exit.branch == nullptr) return "the number of branches differs";
  if (exit.test != identity)
    return "the branch on " + on_line(instruction) + " decides by other values";
  return {};
}

Reason Follower::compare(const Reference::Exit& exit, const Units& live,
                         const std::string& where) const {
  if (first_waiting_ < exit.events) {
    return "the input's " + on_line(*reference_->events[first_waiting_].instruction) +
           " does not run with the same values before " + where;
  }
  for (std::size_t unit = 0; unit < registers_.size(); ++unit) {
    if (live[unit] && registers_[unit] != exit.registers[unit]) {
      return reference_->isa.name_of(static_cast<Unit>(unit)) + " holds another value at " + where;
    }
  }
  return {};
}

bool Follower::is_like(const Follower& other, const Units& live) const {
  for (std::size_t unit = 0; unit < registers_.size(); ++unit) {
    if (live[unit] && registers_[unit] != other.registers_[unit]) return false;
  }
  return branches_ == other.branches_ && has_run_ == other.has_run_;
}

std::string on_line(const Statement& statement) { return "line " + std::to_string(statement.line); }

}  // namespace supersched::validator
