#include "compiler/validator/origins.hpp"

#include <map>
#include <set>

namespace supersched::validator {
namespace {

/// What an integer register may have been computed from.
struct Source {
  std::uint8_t arguments = 0;
  bool stack = false;
  bool other = false;
  std::optional<std::int64_t> depth{};  ///< It is the stack pointer at the entry, plus this.

  Source& operator|=(const Source& more) {
    arguments |= more.arguments;
    stack |= more.stack;
    other |= more.other;
    if (depth != more.depth) depth.reset();
    return *this;
  }
  friend bool operator==(const Source&, const Source&) = default;
};
using Sources = std::map<Unit, Source>;

/// Whether it may change registers that it does not name.
bool hides_effects(const Statement& it) {
  if (it.kind != Kind::kInstruction) {
    return it.kind == Kind::kOpaque &&
           !starts_with_any(it.text, {".arch", ".cpu", ".loc", kSectionEnd});
  }
  if (it.flow == Flow::kCall) return !it.calls_by_convention;
  return it.fixed && it.flow == Flow::kNext &&
         !starts_with_any(it.opcode, {"HINT", "PAC", "AUT", "AUIPC"});
}

class OriginFinder {
 public:
  OriginFinder(Symbols& symbols, const InstructionSet& isa) : code_(symbols.code), isa_(isa) {
    for (Unit unit = 0; unit < kMostUnits; ++unit) {
      if (isa.general[unit]) unknown_[unit] = {.stack = is_frame(unit), .other = true};
    }
    for (const Statement& it : code_) {
      const Label* label = it.flow == Flow::kCall ? symbols.label_in(it.text) : nullptr;
      if (label != nullptr && !label->starts_function) arrive(label->place, unknown_);
    }
    for (int place = 0; place < std::ssize(code_); ++place) {
      if (code_[place].kind != Kind::kLabel) continue;
      const Label& label = *symbols.find(code_[place].text);
      if (label.starts_function && code_[place].function == place) {
        arrive(place, at_entry(*code_[place].promises));
      } else if (label.in_table && label.instruction != kNowhere && !label.starts_function) {
        arrive(place, unknown_);
      }
      is_target_[place] = label.used;
    }
  }

  void run() {
    while (!pending_.empty()) walk(pending_.extract(pending_.begin()).value());
    for (Statement& it : code_) it.reach.is_private &= !leaking_.contains(it.function);
  }

 private:
  [[nodiscard]] bool is_frame(Unit unit) const {
    return unit == isa_.stack_pointer || unit == isa_.frame_pointer;
  }

  [[nodiscard]] Sources at_entry(const FunctionPromises& promises) const {
    constexpr int kArguments = 8;
    Sources sources;
    for (const auto& [unit, source] : unknown_) {
      const int argument = isa_.number.at(unit) - isa_.first_argument;
      const bool is_argument = argument >= 0 && argument < kArguments;
      sources[unit] = is_argument
                          ? Source{static_cast<std::uint8_t>(promises.pointers & 1 << argument)}
                          : Source{.other = true};
    }
    sources[isa_.stack_pointer] = {.stack = true, .depth = 0};
    return sources;
  }

  void arrive(int label, const Sources& sources) {
    if (!code_[label].promises->no_volatile) return;
    const auto [entry, is_new] = at_label_.emplace(label, sources);
    const Sources before = entry->second;
    for (auto& [unit, source] : entry->second) source |= sources.at(unit);
    if (is_new || entry->second != before) pending_.insert(label);
  }

  void walk(int label) {
    Sources sources = at_label_.at(label);
    const int function = code_[label].function;
    for (int place = label + 1; place < std::ssize(code_) && code_[place].function == function;
         ++place) {
      Statement& it = code_[place];
      if (is_target_[place]) return arrive(place, sources);
      if (it.kind == Kind::kInstruction) step(it, sources);
      if (hides_effects(it)) {
        sources = unknown_;
        leaking_.insert(function);
      }
      // A jump to another function's entry is a call of it.
      if (it.target != kNowhere &&
          (code_[it.target].function != it.target || it.target == function))
        arrive(it.target, sources);
      if (it.flow == Flow::kJump || it.flow == Flow::kIndirect) return;
    }
  }

  [[nodiscard]] Source source_of(Unit unit, const Sources& sources) const {
    return isa_.general[unit] ? sources.at(unit) : Source{.other = isa_.number.at(unit) >= 0};
  }

  [[nodiscard]] static std::optional<std::int64_t> depth_of(const std::optional<Sum>& sum,
                                                            const Sources& sources) {
    if (!sum || sum->second || !sources.contains(sum->first) || !sources.at(sum->first).depth)
      return std::nullopt;
    return *sources.at(sum->first).depth + sum->constant;
  }

  void step(Statement& it, Sources& sources) {
    if (it.flow == Flow::kCall) {
      for (auto& [unit, source] : sources) {
        if (!isa_.callee_saved[unit] || unit == isa_.link_register) source = {.other = true};
      }
      return;
    }
    Source result{.other = it.has_symbol};
    std::vector<Unit> data = it.reads;
    if (it.access != Access::kNone) {
      Reach& reach = it.reach;
      result.other |= reach.address_units.empty();
      for (const Unit unit : reach.address_units) result |= source_of(unit, sources);
      reach.arguments = result.stack || result.other ? 0 : result.arguments;
      const auto depth = depth_of(reach.address, sources);
      reach.is_private = depth && *depth + reach.size <= 0;
      if (!reach.address_units.empty())
        data.erase(std::ranges::find(data, reach.address_units.front()));
      if (it.sum && it.sum->second) result |= source_of(*it.sum->second, sources);
    }
    for (const Unit unit : data) {
      if (it.access == Access::kNone) result |= source_of(unit, sources);
      const bool stays =
          it.access == Access::kNone && (it.writes.empty() || is_frame(it.writes.front()));
      if (source_of(unit, sources).stack && !stays) leaking_.insert(it.function);
    }
    result.depth = depth_of(it.sum, sources);
    for (const Unit unit : it.writes) {
      if (!isa_.general[unit]) continue;
      const bool is_loaded = it.access != Access::kNone && !(it.sum && unit == it.writes.front());
      sources[unit] =
          is_loaded ? Source{.other = it.reach.size == 0 || it.reach.size >= isa_.pointer_bytes}
                    : result;
    }
  }

  std::vector<Statement>& code_;
  const InstructionSet& isa_;
  Sources unknown_;
  std::vector<bool> is_target_ = std::vector<bool>(code_.size());
  std::map<int, Sources> at_label_;
  std::set<int> pending_;
  std::set<int> leaking_;  // These functions let an address in their frame out.
};

}  // namespace

void trace_origins(Symbols& symbols, const InstructionSet& isa, const Promises& promises) {
  OriginFinder(symbols, isa).run();
  for (Statement& it : symbols.code) {
    if (it.access == Access::kNone || !promises.spills.contains(it.line)) continue;
    it.reach.is_private = true;
    it.reach.is_volatile = false;
  }
}

}  // namespace supersched::validator
