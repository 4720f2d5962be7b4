// The fields of an instruction, which JSON and DOT read and write by the same names.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <variant>

#include "models/block.hpp"

namespace supersched {

struct InstructionField {
  std::string_view name;
  std::variant<std::string Instruction::*, Cycle Instruction::*, bool Instruction::*,
               std::optional<double> Instruction::*, std::optional<Cycle> Instruction::*,
               std::optional<InstructionType> Instruction::*>
      member;
};

inline constexpr auto kInstructionFields = std::to_array<InstructionField>({
    {"op", &Instruction::op},
    {"class", &Instruction::class_name},
    {"latency", &Instruction::latency},
    {"occupancy", &Instruction::occupancy},
    {"serializing", &Instruction::serializing},
    {"exit", &Instruction::exit},
    {"node", &Instruction::node},
    {"marker", &Instruction::marker},
    {"type", &Instruction::type},
    {"first_write", &Instruction::first_write},
    {"joined", &Instruction::joined},
});

/// The fields' names in order, and then the `others`.
template <class... Names>
constexpr auto instruction_field_names(Names... others) {
  std::array<std::string_view, kInstructionFields.size() + sizeof...(others)> names;
  auto next =
      std::ranges::transform(kInstructionFields, names.begin(), &InstructionField::name).out;
  ((*next++ = others), ...);
  return names;
}

/// A reader starts from these, which state nothing. No file can give a frequency of NaN.
inline Instruction blank_instruction() { return {.latency = kUnstated, .occupancy = kUnstated}; }
inline Block blank_block() { return {.frequency = std::numeric_limits<double>::quiet_NaN()}; }

/// Sets a field from a JSON value, or from anything else that converts itself as one does.
template <class Value>
void read_field(Instruction& instruction, const InstructionField& field, const Value& value) {
  const auto read = [&]<class T>(T Instruction::*member) {
    T& target = instruction.*member;
    if constexpr (std::is_same_v<T, std::string>) {
      target = value.text();
    } else if constexpr (std::is_same_v<T, bool>) {
      target = value.boolean();
    } else if constexpr (std::is_same_v<T, std::optional<double>>) {
      target = value.number();
    } else if constexpr (std::is_same_v<T, std::optional<InstructionType>>) {
      const auto* const name = std::ranges::find(kInstructionTypeNames, value.text());
      if (name == kInstructionTypeNames.end())
        value.refuse("one of integer, float, memory, branch");
      target = static_cast<InstructionType>(name - kInstructionTypeNames.begin());
    } else {
      target = value.integer();
    }
  };
  std::visit(read, field.member);
}

/// Calls `write(name, value)` for each field that is not as it is in `implied`. In a treegion,
/// every instruction has its `node` written.
template <class Write>
void write_fields(const Block& block, const Instruction& instruction, Instruction implied,
                  Write write) {
  if (!block.nodes.empty()) implied.node = kUnstated;
  for (const InstructionField& field : kInstructionFields) {
    const auto write_field = [&]<class T>(T Instruction::*member) {
      const T& value = instruction.*member;
      if (value == implied.*member) return;
      if constexpr (std::is_same_v<T, std::optional<InstructionType>>) {
        if (value) write(field.name, kInstructionTypeNames.at(static_cast<std::size_t>(*value)));
      } else if constexpr (requires { value.has_value(); }) {
        if (value) write(field.name, *value);
      } else {
        write(field.name, value);
      }
    };
    std::visit(write_field, field.member);
  }
}

}  // namespace supersched
