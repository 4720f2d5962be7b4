#include "compiler/assembly/live_registers.hpp"

#include <algorithm>
#include <set>

#include "compiler/assembly/barriers.hpp"

namespace supersched::assembly {
namespace {

/// Two blocks stand for what follows the function. Its own are numbered after them.
enum OuterBlock : std::uint8_t { kAnywhere, kCaller, kFirstOwn };

std::set<Register> scratch_registers(const Decoder& decoder) {
  const std::string_view names = decoder.architecture() == Architecture::kAArch64
                                     ? "X9 X10 X11 X12 X13 X14 X15 X16 X17 NZCV"
                                     : "X5 X6 X7 X12 X13 X14 X15 X16 X17 X28 X29 X30 X31";
  std::set<Register> scratch;
  for (const std::string_view name : words_of(names)) scratch.insert(decoder.register_named(name));
  return scratch;
}

bool is_return(const Line& line) {
  const std::vector<std::string_view> words = words_of(line.statement);
  return words.size() == 1 ? lower_mnemonic(line) == "ret"
                           : words.size() == 2 && words[0] == "jr" && words[1] == "ra";
}

/// Whether the line after it is in a new block.
bool ends_flow_block(const Listing& listing, Index k) {
  const LineKind kind = listing.lines[k].kind;
  return kind == LineKind::kLabel || kind == LineKind::kOpaque ||
         (kind == LineKind::kInstruction && listing.operations(k).back().flow != Flow::kNext);
}

}  // namespace

bool is_harmless(const Operation& operation) {
  return operation.integer_only && !operation.loads && !operation.stores &&
         operation.flow == Flow::kNext;
}

LiveRegisters::LiveRegisters(const Listing& listing, const Function& function) {
  Index block = kFirstOwn;
  std::set<Register> tracked;
  for (Index k = function.first_line; k < function.end_line; ++k) {
    const Line& line = listing.lines[k];
    block += ends_flow_block(listing, k) ? 1 : 0;
    if (line.kind == LineKind::kLabel && line.label.starts_with(".L")) {
      // A label that is defined twice is under some condition.
      if (!blocks_.emplace(line.label, block).second) blocks_[line.label] = kAnywhere;
    }
    for (const Operation& operation : listing.operations(k)) {
      if (!is_harmless(operation)) continue;
      for (const Operation::Write& write : operation.writes) tracked.insert(write.reg);
    }
  }

  FlowGraph graph(block + 1);
  graph.add_edge(block, kAnywhere);
  const std::set<Register> scratch = scratch_registers(listing.decoder);
  for (const Register reg : tracked) {
    graph.add_read(kAnywhere, reg);
    if (!function.is_global || !scratch.contains(reg)) graph.add_read(kCaller, reg);
  }
  block = kFirstOwn;
  for (Index k = function.first_line; k < function.end_line; ++k) {
    const Line& line = listing.lines[k];
    if (line.kind == LineKind::kLabel) graph.add_edge(block, block + 1);
    if (line.kind == LineKind::kOpaque) graph.add_edge(block, kAnywhere);
    for (const Operation& operation : listing.operations(k)) {
      if (line.kind != LineKind::kInstruction) break;
      for (const auto& read : operation.reads) graph.add_read(block, read.reg);
      for (const auto& write : operation.writes) graph.add_write(block, write.reg);
      if (operation.flow == Flow::kConditional) graph.add_edge(block, block + 1);
      if (operation.flow == Flow::kIndirect) {
        graph.add_edge(block, is_return(line) ? kCaller : kAnywhere);
      } else if (operation.flow != Flow::kNext) {
        graph.add_edge(block, block_of(operation.target));
      }
    }
    block += ends_flow_block(listing, k) ? 1 : 0;
  }
  live_ = std::move(graph).live_in();
}

Index LiveRegisters::block_of(std::string_view label) const {
  const auto found = blocks_.find(label);
  return found == blocks_.end() ? Index{kAnywhere} : found->second;
}

const RegisterSet& LiveRegisters::at(std::string_view label) const {
  return live_[block_of(label)];
}

}  // namespace supersched::assembly
