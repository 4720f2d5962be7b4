#include "compiler/regions/function_file.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "formats/instruction_fields.hpp"
#include "formats/json.hpp"
#include "formats/json_line.hpp"
#include "models/limits.hpp"

namespace supersched {
namespace {

constexpr std::string_view kConstantAlias = "constant";
constexpr std::string_view kProfileCounts = "profile";
constexpr std::string_view kEstimatedCounts = "estimate";
/// Far above any profile, and far enough below the largest double for sums of products.
constexpr double kLargestCount = 1e100;
constexpr double kLargestRounding = 0.01;  // Of one probability.

/// Numbers names in the order in which they first appear.
class NameTable {
 public:
  explicit NameTable(std::vector<std::string>& names) : names_(&names) {}

  Index number(std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, count_of(*names_));
    if (is_new) names_->emplace_back(name);
    return entry->second;
  }

  [[nodiscard]] std::size_t size() const { return names_->size(); }

 private:
  std::vector<std::string>* names_;
  std::unordered_map<std::string_view, Index> numbers_;
};

double read_count(const Json& field) {
  const double value = field.number();
  if (value < 0 || value > kLargestCount) field.refuse("from 0 to 1e100");
  return value;
}

Cycle read_cycles(const std::optional<Json>& field, Cycle least, std::optional<Cycle> otherwise) {
  if (!field) return otherwise.value_or(1);
  const Cycle value = field->integer();
  if (value < least || value > limits::kLatency) {
    field->refuse(fmt::format("from {} to {}", least, limits::kLatency));
  }
  return value;
}

OperationKind read_operation_kind(const Json& field) {
  const auto* const found = std::ranges::find(kOperationKindNames, field.text());
  if (found == kOperationKindNames.end()) field.refuse("load, store, call, div, fmul or fdiv");
  return static_cast<OperationKind>(found - kOperationKindNames.begin());
}

CountSource read_count_source(const Json& field) {
  if (field.text() == kProfileCounts) return CountSource::kProfile;
  if (field.text() != kEstimatedCounts) field.refuse("profile or estimate");
  return CountSource::kEstimate;
}

Successor read_successor(const Json& pair, Index block_count) {
  if (!pair.is_array() || pair.items().size() != 2) pair.refuse("pairs of block and probability");
  auto item = pair.items().begin();
  const Index block = (*item).integer();
  if (block < 0 || block >= block_count) {
    throw InputError(
        fmt::format("successor {} does not exist: the blocks are 0 to {}", block, block_count - 1));
  }
  return {block, read_count(*++item)};
}

/// Counts serve as well as probabilities, and a branch that never ran goes each way alike.
void normalize_probabilities(std::vector<Successor>& successors) {
  double total = 0;
  bool whole = true;
  for (const Successor& next : successors) {
    total += next.probability;
    whole = whole && next.probability == std::floor(next.probability);
  }
  const double rounding = kLargestRounding * count_of(successors);
  if (!whole && std::abs(total - 1) > rounding) {
    throw InputError(fmt::format(
        "its successors' probabilities sum to {:g}, but must sum to 1 or be whole counts", total));
  }
  for (Successor& next : successors) {
    next.probability = total > 0 ? next.probability / total : 1.0 / count_of(successors);
  }
}

/// Such an operation leaves its block without being marked as one that does.
bool is_plain_branch(const Operation& operation) {
  return operation.kind == OperationKind::kPlain &&
         operation.instruction.class_name == kBranchClass;
}

class FunctionReader {
 public:
  FunctionReader(Function& function, const Machine& machine)
      : machine_(machine), registers_(function.registers), aliases_(function.aliases) {}

  BasicBlock read_block(const Json& object, Index block_count) {
    const JsonObject fields(object, {"count", "successors", "instructions"});
    BasicBlock block{.count = read_count(fields.at("count"))};
    if (const auto successors = fields.find("successors")) {
      for (const Json pair : successors->items()) {
        block.successors.push_back(read_successor(pair, block_count));
      }
    }
    normalize_probabilities(block.successors);
    if (const auto instructions = fields.find("instructions")) {
      block.operations.reserve(instructions->items().size());
      for (const Json item : instructions->items()) {
        block.operations.push_back(
            within("instruction", block.operations.size(), [&] { return read_operation(item); }));
      }
    }
    // The graph does not say where a branch in mid-block goes.
    for (Index i = 0; i + 1 < count_of(block.operations); ++i) {
      if (block.operations[i].flow != Flow::kNext) block.operations[i].is_fixed = true;
    }
    if (block.successors.size() > 1 &&
        (block.operations.empty() || !may_be_branch(block.operations.back()))) {
      throw InputError("it has several successors, but does not end in a branch");
    }
    return block;
  }

  /// Gives each register's file, once all blocks are read.
  std::vector<std::string> read_files(const std::optional<Json>& field) {
    std::vector<std::string> files;
    for (const Json file : field ? field->fields() : JsonRange<true>({}, {}, 0)) {
      if (file.name().empty()) throw InputError("a register file has no name");
      for (const Json name : file.items()) {
        const Register reg = registers_.number(name.text());
        files.resize(registers_.size());
        if (!files[reg].empty()) {
          throw InputError(fmt::format("register {} is listed twice under \"files\"",
                                       quoted_excerpt(name.text())));
        }
        files[reg] = file.name();
      }
    }
    files.resize(registers_.size());
    std::ranges::replace(files, "", kIntegerFile);
    return files;
  }

 private:
  /// Only a machine with a class "branch" tells branches from other operations.
  [[nodiscard]] bool may_be_branch(const Operation& operation) const {
    return operation.flow != Flow::kNext || operation.instruction.class_name == kBranchClass ||
           !has_class(machine_, kBranchClass);
  }

  Operation read_operation(const Json& object) {
    const JsonObject fields(
        object, {"op", "class", "latency", "occupancy", "serializing", "kind", "alias", "defs",
                 "uses", "cycle", "type", "branch", "volatile", "fixed", "forwarded"});
    Operation operation{.defs = read_registers(fields.find("defs")),
                        .uses = read_registers(fields.find("uses"))};
    if (const auto kind = fields.find("kind")) operation.kind = read_operation_kind(*kind);
    operation.memory = {.reads = operation.kind == OperationKind::kLoad,
                        .writes = operation.kind == OperationKind::kStore};
    if (const auto tag = fields.find("alias")) operation.memory.alias = read_alias(*tag, operation);
    operation.memory.is_volatile = fields.flag("volatile");
    // That keeps a volatile access on its side of each call, which may make others.
    operation.may_trap = operation.kind == OperationKind::kDiv || operation.memory.is_volatile;
    operation.is_fixed = fields.flag("fixed");

    const InstructionClass& known = machine_.class_named(fields.at("class").text());
    Instruction& instruction = operation.instruction;
    instruction.class_name = known.name;
    if (is_plain_branch(operation) || fields.flag("branch")) operation.flow = Flow::kConditional;
    instruction.latency = latency_of(operation.kind, machine_)
                              .value_or(read_cycles(fields.find("latency"), 0, known.latency));
    if (const auto forwarded = fields.find("forwarded")) {
      const Cycle cycles = std::min(read_cycles(forwarded, 0, {}), instruction.latency);
      if (!latency_of(operation.kind, machine_)) operation.forwarded = cycles;
    }
    instruction.occupancy = read_cycles(fields.find("occupancy"), 1, known.occupancy);
    if (const auto op = fields.find("op")) instruction.op = op->text();
    if (const auto alone = fields.find("serializing")) instruction.serializing = alone->boolean();
    if (const auto type = fields.find("type")) {
      read_field(instruction, {"type", &Instruction::type}, *type);
    }
    return operation;
  }

  Alias read_alias(const Json& field, const Operation& operation) {
    if (field.text().empty()) return kAnyMemory;
    if (field.text() != kConstantAlias) return aliases_.number(field.text());
    if (operation.kind == OperationKind::kStore) {
      throw InputError("a store has alias \"constant\", which is never written");
    }
    return kConstantMemory;
  }

  std::vector<Register> read_registers(const std::optional<Json>& field) {
    std::vector<Register> registers;
    if (!field) return registers;
    registers.reserve(field->items().size());
    for (const Json name : field->items()) registers.push_back(registers_.number(name.text()));
    return registers;
  }

  const Machine& machine_;
  NameTable registers_;
  NameTable aliases_;
};

std::string operation_to_json(const Operation& operation, const Function& function) {
  const Instruction& instruction = operation.instruction;
  JsonLine line;
  if (!instruction.op.empty()) line.add("op", instruction.op);
  line.add("class", instruction.class_name).add("latency", instruction.latency);
  if (operation.forwarded) line.add("forwarded", *operation.forwarded);
  if (instruction.occupancy != 1) line.add("occupancy", instruction.occupancy);
  if (instruction.serializing) line.add("serializing", true);
  if (instruction.type) {
    line.add("type", kInstructionTypeNames[static_cast<std::size_t>(*instruction.type)]);
  }
  if (operation.kind != OperationKind::kPlain) {
    line.add("kind", kOperationKindNames[static_cast<std::size_t>(operation.kind)]);
  }
  if (operation.memory.alias == kConstantMemory) line.add("alias", kConstantAlias);
  if (operation.memory.alias >= 0) line.add("alias", function.aliases[operation.memory.alias]);
  line.add_flag("branch", operation.flow != Flow::kNext && !is_plain_branch(operation));
  line.add_flag("volatile", operation.memory.is_volatile).add_flag("fixed", operation.is_fixed);
  const auto name = [&](Register reg) { return json_string(function.registers[reg]); };
  if (!operation.defs.empty()) line.add_json("defs", json_array(operation.defs, name));
  if (!operation.uses.empty()) line.add_json("uses", json_array(operation.uses, name));
  if (operation.cycle != kUnscheduled) line.add("cycle", operation.cycle);
  return line.finish();
}

std::string basic_block_to_json(const BasicBlock& block, const Function& function) {
  const auto successor = [](const Successor& next) {
    return fmt::format("[{},{}]", next.block, next.probability);
  };
  const auto operation = [&](const Operation& each) { return operation_to_json(each, function); };
  return JsonLine()
      .add("count", block.count)
      .add_json("successors", json_array(block.successors, successor))
      .add_json("instructions", json_array(block.operations, operation))
      .finish();
}

void add_files(JsonLine& line, const Function& function) {
  using File = std::pair<const std::string_view, std::vector<std::string_view>>;
  std::map<std::string_view, std::vector<std::string_view>> files;
  for (Register reg = 0; reg < count_of(function.files); ++reg) {
    if (function.files[reg] == kIntegerFile) continue;
    files[function.files[reg]].emplace_back(function.registers[reg]);
  }
  if (files.empty()) return;
  line.add_json("files", json_object(files, &File::first, [](const File& file) {
                  return json_array(file.second, json_string);
                }));
}

}  // namespace

bool has_class(const Machine& machine, std::string_view name) {
  return std::ranges::count(machine.classes, name, &InstructionClass::name) > 0;
}

std::optional<Cycle> latency_of(OperationKind kind, const Machine& machine) {
  for (const OperationKind wanted : {kind, OperationKind::kPlain}) {
    const std::string_view name = kOperationKindNames[static_cast<std::size_t>(wanted)];
    const auto entry = std::ranges::find(machine.latencies, name, &KindLatency::kind);
    if (entry != machine.latencies.end()) return entry->latency;
  }
  return std::nullopt;
}

Function parse_function(const Record& record, const Machine& machine) {
  const JsonDocument document(record);
  if (document.root().is_object() && document.root().find("instructions")) {
    throw InputError(
        "this is a block, but regions are formed from functions, which have \"blocks\"");
  }
  const JsonObject fields(document.root(), {"name", "group", "counts", "files", "blocks"});
  const auto name = fields.find("name");
  const auto group = fields.find("group");
  Function function{.name = name ? std::string(name->text()) : record.default_name(),
                    .group = std::string(group ? group->text() : record.default_group())};
  if (const auto counts = fields.find("counts")) function.counts = read_count_source(*counts);
  const auto blocks = fields.at("blocks").items();
  if (blocks.size() == 0) throw InputError("it has no blocks");
  FunctionReader reader(function, machine);
  function.blocks.reserve(blocks.size());
  for (const Json object : blocks) {
    function.blocks.push_back(within("block", function.blocks.size(),
                                     [&] { return reader.read_block(object, count_of(blocks)); }));
  }
  function.files = reader.read_files(fields.find("files"));
  return function;
}

std::string function_to_json(const Function& function) {
  const auto block = [&](const BasicBlock& each) { return basic_block_to_json(each, function); };
  JsonLine line;
  line.add("name", function.name).add("group", function.group);
  if (function.counts != CountSource::kNotStated) {
    line.add("counts",
             function.counts == CountSource::kProfile ? kProfileCounts : kEstimatedCounts);
  }
  add_files(line, function);
  return line.add_json("blocks", json_array(function.blocks, block)).finish();
}

}  // namespace supersched
