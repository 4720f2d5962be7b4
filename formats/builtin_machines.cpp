// The realistic machines are Table 2 of Chase et al.; the ideal ones are those of Russell's thesis.
// The two eight-issue machines are those of Banerjia, Havanki and Conte.
#include "formats/builtin_machines.hpp"

#include <algorithm>
#include <array>

namespace supersched {
namespace {

constexpr std::array kClassNames{"integer", "complex", "memory", "branch", "float"};
using UnitOfClass = std::array<Index, kClassNames.size()>;

Machine realistic(int width, std::vector<Unit> units, const UnitOfClass& unit_of_class) {
  Machine machine{"realistic-" + std::to_string(width), width, std::move(units)};
  for (std::size_t k = 0; k < kClassNames.size(); ++k) {
    machine.classes.push_back({kClassNames[k], unit_of_class[k]});
  }
  return machine;
}

Machine ideal(int width, std::vector<Unit> units, const UnitOfClass& unit_of_class) {
  Machine machine = realistic(width, std::move(units), unit_of_class);
  machine.name = "ideal-" + std::to_string(width);
  machine.ignore_occupancy = machine.ignore_serializing = true;
  return machine;
}

/// The paper gives latencies alone, so every unit is read as pipelined and nothing serializes.
Machine eight(std::string name, std::vector<Unit> units, const UnitOfClass& unit_of_class) {
  Machine machine = ideal(8, std::move(units), unit_of_class);
  machine.name = std::move(name);
  machine.latencies = {{"load", 2}, {"fmul", 3}, {"fdiv", 9}, {"default", 1}};
  machine.speculate_loads = true;
  return machine;
}

std::vector<Unit> four_units(int integer, int memory, int branch, int floating) {
  return {{"integer", integer}, {"memory", memory}, {"branch", branch}, {"float", floating}};
}

}  // namespace

std::span<const Machine> builtin_machines() {
  constexpr UnitOfClass kOneUnit{0, 0, 0, 0, 0};
  constexpr UnitOfClass kComplexOnInteger{0, 0, 1, 2, 3};
  static const std::vector<Machine> machines{
      realistic(1, {{"any", 1}}, kOneUnit),
      realistic(2, four_units(1, 1, 1, 1), kComplexOnInteger),
      realistic(4, {{"integer", 2}, {"complex", 1}, {"memory", 1}, {"branch", 1}, {"float", 1}},
                {0, 1, 2, 3, 4}),
      realistic(6, four_units(2, 2, 3, 2), kComplexOnInteger),
      ideal(1, {{"any", 1}}, kOneUnit),
      ideal(2, {{"general", 1}, {"float", 1}}, {0, 0, 0, 0, 1}),
      ideal(4, four_units(1, 1, 1, 1), kComplexOnInteger),
      ideal(6, four_units(2, 2, 1, 1), kComplexOnInteger),
      eight("eight-aggr", {{"any", 8}}, kOneUnit),
      eight("eight-cons", {{"integer", 4}, {"memory", 2}, {"float", 2}}, {0, 0, 1, 0, 2}),
  };
  return machines;
}

const Machine* find_builtin_machine(std::string_view name) {
  const std::span<const Machine> machines = builtin_machines();
  const auto found = std::ranges::find(machines, name, &Machine::name);
  return found == machines.end() ? nullptr : &*found;
}

}  // namespace supersched
