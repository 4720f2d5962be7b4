#include "tests/workflows/regions/interpreter.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace supersched::testing {
namespace {

using Word = std::uint64_t;

Word mixed(Word a, Word b) {
  Word x = (a ^ (a >> 29U)) * 0x9e3779b97f4a7c15ULL + b;
  x = (x ^ (x >> 32U)) * 0xbf58476d1ce4e5b9ULL;
  return x ^ (x >> 31U);
}

Word hashed(const std::string& text) { return std::hash<std::string>{}(text); }

class Interpreter {
 public:
  Interpreter(const Function& function, Word seed, bool loads_are_safe)
      : function_(function), loads_are_safe_(loads_are_safe) {
    for (const std::string& name : function.registers) values_.push_back(mixed(seed, hashed(name)));
    for (const std::string& tag : function.aliases) memory_[tag] = hashed(tag);
  }

  Behaviour run(Checkpoints checkpoints) && {
    constexpr int kMostBranches = 40;
    int branches = 0;
    // A loop without a branch would never end.
    std::size_t since_branch = 0;
    std::set<Index> visited;  // Since the last loop's head.
    for (Index b = 0; branches < kMostBranches; ++since_branch) {
      const BasicBlock& block = function_.blocks[b];
      if (checkpoints == Checkpoints::kLoops && !visited.insert(b).second) {
        commit();
        visited = {b};
      }
      Word last = 0;
      for (const Operation& operation : block.operations) last = execute(operation);
      if (since_branch > function_.blocks.size()) return std::move(seen_);
      if (block.successors.size() == 1) {
        b = block.successors[0].block;
        continue;
      }
      // Where all ways meet, a branch holds nothing back.
      if (checkpoints == Checkpoints::kBranches && block.targets().size() > 1) commit();
      if (block.successors.empty()) {
        commit();
        seen_.events.push_back(fmt::format("return {}", block.ends_in_branch() ? last : 0));
        for (const auto& [tag, word] : memory_) seen_.events.push_back(std::to_string(word));
        break;
      }
      seen_.events.push_back(fmt::format("branch {}", last));
      b = block.successors[last % block.successors.size()].block;
      since_branch = 0;
      ++branches;
    }
    return std::move(seen_);
  }

 private:
  void commit() {
    std::ranges::sort(unsafe_);
    seen_.unsafe.push_back(std::exchange(unsafe_, {}));
  }

  /// Memory is one word for each tag, and one more. An access without a tag touches them all.
  [[nodiscard]] bool touches(const Operation& operation, const std::string& tag) const {
    if (operation.kind == OperationKind::kCall || operation.memory.alias == kAnyMemory) return true;
    return operation.memory.alias >= 0 && function_.aliases[operation.memory.alias] == tag;
  }

  Word execute(const Operation& operation) {
    if (operation.instruction.op == "copy" && operation.uses.size() == 1) {
      return values_[operation.defs[0]] = values_[operation.uses[0]];
    }
    const bool calls = operation.kind == OperationKind::kCall;
    const bool loads = operation.kind == OperationKind::kLoad;
    const bool stores = operation.kind == OperationKind::kStore;
    const bool has_convention = calls || operation.instruction.op.starts_with("return");
    Word result = mixed(hashed(operation.instruction.op), mode_);
    if (operation.is_fixed) mode_ = result;
    for (const Register reg : operation.uses) {
      result = mixed(result, values_[reg]);
      if (has_convention) result = mixed(result, hashed(function_.registers[reg]));
    }
    if (loads || calls) {
      for (const auto& [tag, word] : memory_) {
        if (touches(operation, tag)) result = mixed(result, word);
      }
    }
    if (stores || calls) {
      for (auto& [tag, word] : memory_) {
        if (touches(operation, tag)) word = mixed(word, result);
      }
    }
    if (operation.memory.is_volatile) result = device_ = mixed(device_, result);
    for (std::size_t k = 0; k < operation.defs.size(); ++k) {
      const Register reg = operation.defs[k];
      values_[reg] = mixed(result, calls ? hashed(function_.registers[reg]) : k);
    }
    if (stores || calls || operation.kind == OperationKind::kDiv || (loads && !loads_are_safe_) ||
        operation.memory.is_volatile || operation.is_fixed) {
      // A call may not return, so what may trap must also stay between the same two calls.
      unsafe_.push_back(
          fmt::format("{} {} after {} calls", operation.instruction.op, result, calls_));
    }
    calls_ += calls ? 1 : 0;
    return result;
  }

  const Function& function_;
  bool loads_are_safe_;
  std::vector<Word> values_;
  std::map<std::string, Word> memory_{{"", 0}};
  int calls_ = 0;
  Word device_ = 0;  // Each volatile access changes it.
  Word mode_ = 0;    // Each fixed operation changes it, and all results depend on it.
  std::vector<std::string> unsafe_;
  Behaviour seen_;
};

class FunctionMaker {
 public:
  explicit FunctionMaker(unsigned seed) : engine_(seed) {}

  nlohmann::json make() {
    nlohmann::json blocks;
    for (int b = 0; b < size_; ++b) blocks.push_back(make_block(any_targets(b)));
    return {{"name", "random"}, {"blocks", blocks}};
  }

  nlohmann::json make_nested() {
    registers_ += below(30);
    size_ = 1;
    std::vector<std::vector<int>> ways(1);
    for (int steps = 1 + below(8); steps > 0; --steps) {
      // A block becomes the head of a branch, and its ways out go to where the arms join.
      const int head = below(size_);
      const int join = size_++;
      ways.push_back(std::exchange(ways[head], {}));
      for (int arm = 0; arm < 2; ++arm) {
        const bool is_empty = below(4) == 0;
        ways[head].push_back(is_empty ? join : size_++);
        if (!is_empty) ways.push_back({join});
      }
      if (below(5) == 0) ways.back().push_back(below(2) == 0 ? size_ - 1 : below(size_));
      if (below(5) == 0 && ways.back().size() == 1) {
        ways.back().push_back(size_++);
        ways.emplace_back();
      }
    }
    nlohmann::json blocks;
    for (const std::vector<int>& targets : ways) blocks.push_back(make_block(targets));
    return {{"name", "nested"}, {"blocks", blocks}};
  }

 private:
  int below(int count) { return static_cast<int>(engine_() % count); }

  std::vector<std::string> some_registers(int count) {
    std::vector<std::string> names(count);
    // The first is also the first name that renaming would like to make.
    for (std::string& name : names) name = fmt::format("%t{}", below(registers_));
    return names;
  }

  nlohmann::json make_operation(const char* name, const char* class_name, int defs) {
    return {{"op", fmt::format("{}{}", name, ++operations_)},
            {"class", class_name},
            {"latency", below(4)},
            {"defs", some_registers(defs)},
            {"uses", some_registers(below(3))}};
  }

  nlohmann::json make_body_operation() {
    constexpr std::array kKinds{"load", "load", "load", "store", "store", "call", "div", "fmul"};
    constexpr std::array kAliases{"a", "b", "constant"};
    if (below(2) == 0) return make_operation("add", "integer", below(8) == 0 ? 2 : 1);
    const std::string kind = kKinds.at(below(kKinds.size()));
    const bool accesses = kind == "load" || kind == "store";
    nlohmann::json operation = make_operation(kind.c_str(), accesses ? "memory" : "float",
                                              kind == "store" ? below(4) / 3 : 1);
    operation["kind"] = kind;
    if (accesses && below(3) != 0) operation["alias"] = kAliases.at(below(kind == "load" ? 3 : 2));
    if (below(8) == 0) operation[accesses && below(4) != 0 ? "volatile" : "fixed"] = true;
    return operation;
  }

  std::vector<int> any_targets(int b) {
    constexpr std::array kWays{0, 1, 1, 1, 2, 2, 2, 2, 2, 4};
    std::vector<int> targets(b + 1 == size_ ? 0 : kWays.at(below(kWays.size())));
    for (int& target : targets) {
      target = below(3) == 0 ? below(size_) : std::min(++frontier_, size_ - 1);
    }
    return targets;
  }

  nlohmann::json make_block(const std::vector<int>& targets) {
    const std::size_t ways = targets.size();
    nlohmann::json successors = nlohmann::json::array();
    for (const int target : targets) successors.push_back({target, below(5)});
    nlohmann::json code = nlohmann::json::array();
    for (int k = below(6); k > 0; --k) code.push_back(make_body_operation());
    if (ways != 1 || below(2) == 0) {
      code.push_back(make_operation(ways == 0 ? "return" : "branch", "branch", below(6) / 5));
    }
    return {{"count", 10 * below(6)}, {"successors", successors}, {"instructions", code}};
  }

  std::mt19937 engine_;
  int size_ = 1 + below(14);
  int registers_ = 2 + below(8);
  int operations_ = 0;
  int frontier_ = 0;  // The last block that a forward edge leads to.
};

}  // namespace

Behaviour interpret(const Function& function, std::uint64_t seed, bool loads_are_safe,
                    Checkpoints checkpoints) {
  return Interpreter(function, seed, loads_are_safe).run(checkpoints);
}

std::string random_function(unsigned seed) { return FunctionMaker(seed).make().dump(); }

std::string random_nested_function(unsigned seed) {
  return FunctionMaker(seed).make_nested().dump();
}

}  // namespace supersched::testing
