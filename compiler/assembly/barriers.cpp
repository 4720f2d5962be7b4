#include "compiler/assembly/barriers.hpp"

#include <algorithm>
#include <optional>

#include <boost/algorithm/string/predicate.hpp>

#include "compiler/assembly/rigid_code.hpp"
#include "compiler/assembly/word_tests.hpp"

namespace supersched::assembly {
namespace {

struct Verdict {
  Barrier barrier;
  std::string_view reason;
};

constexpr Verdict kTls{Barrier::kThreadLocal, "the linker may rewrite its sequence"};
constexpr Verdict kOrdering{Barrier::kAtomic, "it orders memory"};
constexpr Verdict kSideEffects{Barrier::kSystem, "it has effects that its operands do not show"};

std::optional<Verdict> aarch64_verdict(std::string_view text) {
  if (holds_any(text, {":tlsdesc", ":tprel", ":dtprel", ":gottprel", ":tlsgd", ":tlsld"}))
    return kTls;
  if (starts_with_any(text, {"lda", "ldx", "ldlar", "ldiapp", "stl", "stilp", "stx", "cas", "swp",
                             "dmb", "dsb", "isb", "clrex"})) {
    return kOrdering;
  }
  if (starts_with_any(text, {"msr", "mrs", "pac", "aut", "xpac", "cterm"})) return kSideEffects;
  if (text.starts_with("movprfx")) return Verdict{Barrier::kPositional, "it is a prefix"};
  return std::nullopt;
}

std::optional<Verdict> riscv_verdict(std::string_view text) {
  if (holds_any(text, {"%tprel", "%tls"})) return kTls;
  if (starts_with_any(text, {"lr.", "sc.", "amo", "fence"})) return kOrdering;
  if (!text.starts_with('v')) return std::nullopt;
  return Verdict{Barrier::kUnmodelled, "its register groups depend on the last vsetvli"};
}

std::optional<Verdict> verdict_on(const Operation& it, const Decoder& decoder) {
  const std::string_view text = it.instruction.op;
  if (auto listed = decoder.is_arm() ? aarch64_verdict(text) : riscv_verdict(text)) return listed;
  if (starts_with_any(text, {"nop", "bti", "hint"})) {
    return Verdict{Barrier::kSystem, "it is a hint, and may be there for its place"};
  }
  if (it.is_call()) return std::nullopt;
  // LLVM says of most system instructions that they load and store.
  if (it.memory.reads && it.memory.writes) {
    return it.memory.base != kNoRegister ? kOrdering : kSideEffects;
  }
  if (it.instruction.class_name.empty())
    return Verdict{Barrier::kUnmodelled, "the CPU's model lacks it"};
  if (it.transfers_control()) return std::nullopt;
  if (it.is_fixed || (it.defs.empty() && !it.memory.writes && !it.mnemonic().starts_with("prf")))
    return kSideEffects;
  return std::nullopt;
}

/// The CPU runs these as one if the second directly follows the first and reads its result. The
/// mnemonics start so. These are all the kinds that LLVM gives to any in-order CPU.
struct FusedPair {
  std::string_view feature;
  std::string_view first;
  std::string_view second;
};

constexpr std::array kFusedPairs{
    FusedPair{"fuse-aes", "aese", "aesmc"},    FusedPair{"fuse-aes", "aesd", "aesimc"},
    FusedPair{"fuse-adrp-add", "adrp", "add"}, FusedPair{"fuse-address", "adr", "ldr"},
    FusedPair{"fuse-address", "adr", "str"},   FusedPair{"fuse-literals", "mov", "movk"},
};

class SafetyRules {
 public:
  explicit SafetyRules(Listing& listing) : listing_(listing), decoder_(*listing.decoder) {
    std::ranges::copy_if(kFusedPairs, std::back_inserter(fused_),
                         [&](const FusedPair& pair) { return decoder_.has_feature(pair.feature); });
  }

  void set_barriers(Index k) {
    Statement& statement = listing_.statements[k];
    if (statement.kind == StatementKind::kLabel && statement.symbol != kAbsent &&
        listing_.uses[statement.symbol].record && !listing_.symbols[statement.symbol].is_function) {
      hold_next(k, "a table in a special section names it");
    }
    if (statement.kind == StatementKind::kAnchor) anchored_ = listing_.next_content[k];
    if (statement.operations.empty()) return;
    for (const Operation& it : statement.operations) {
      if (const auto verdict = verdict_on(it, decoder_)) {
        statement.make_barrier(verdict->barrier, verdict->reason);
      }
    }
    const Operation& last = statement.operations.back();
    if (last.is_call()) statement.kind = StatementKind::kOpaque;
    if (last.mnemonic() == "movprfx") hold_next(k, "it follows a prefix");
    // The other half of the address is relative to the label of the auipc.
    if ((last.mnemonic() == "auipc") != (anchored_ == k)) {
      statement.make_barrier(Barrier::kPositional, "an auipc needs a label that moves with it");
    }
  }

  /// A handler sees the registers as they are at whichever access throws, and GCC's
  /// -fnon-call-exceptions lets any do so. An entry of a call-site table is three values: the
  /// range's start less a base, its end less its start, and the handler less the base, or 0 for
  /// none.
  void hold_throwing_accesses() {
    const std::vector<Statement>& all = listing_.statements;
    for (Index k = 0; k < count_of(all); ++k) {
      if (!listing_.section_of(all[k]).starts_with(".gcc_except_table")) continue;
      const auto [start, base] = labels_in(k);
      if (start == kAbsent || listing_.section_of(all[start]) == listing_.section_of(all[k]))
        continue;
      const Index length = listing_.next_content[k];
      const auto [end, from] = labels_in(length);
      if (base == kAbsent || from != start || end == kAbsent) {
        const FunctionRange& whole = listing_.function_at(start);
        if (listing_.code_label(all[start].symbol) != kAbsent)
          hold_accesses(whole.first, whole.end);
      } else if (k = listing_.next_content[length]; k == kAbsent) {
        return;
      } else if (!all[k].references.empty()) {
        hold_accesses(start, end);
      }
    }
  }

  /// An unwind directive describes all that ran before it, and most of all the last instruction.
  /// With that one and every change of the frame's base fixed, the description holds at every
  /// instruction.
  void fix_frame(const FunctionRange& range) {
    const auto statements = std::span(listing_.statements).first(range.end).subspan(range.first);
    const bool has_frame_pointer = std::ranges::any_of(
        statements, [&](const Statement& it) { return may_unwind_by_frame_pointer(it); });
    Operation* last = nullptr;
    for (Statement& statement : statements) {
      if (last != nullptr &&
          (statement.kind == StatementKind::kUnwind || is_unwind_label(statement))) {
        last->is_fixed = true;
      }
      for (Operation& it : statement.operations) {
        last = &it;
        it.is_fixed =
            it.is_fixed || std::ranges::any_of(it.defs, [&](Register reg) {
              return reg == stack_pointer_ || (has_frame_pointer && reg == frame_pointer_);
            });
      }
    }
  }

  void join_to_next(Index k) {
    const Index next = listing_.next_content[k];
    if (next == kAbsent || listing_.statements[next].operations.empty()) return;
    const std::vector<Operation>& first = listing_.statements[k].operations;
    Operation& second = listing_.statements[next].operations.front();
    if (!first.empty() && (is_fused(first.back(), second) || skips_one(k))) {
      second.instruction.joined = true;
    }
  }

  /// Cortex-A53 erratum 835769: a 64-bit multiply-add that directly follows a memory access may
  /// give a wrong result. So each keeps the instruction that the compiler put before it.
  [[nodiscard]] bool is_accumulate_erratum(const Operation& it) const {
    return (decoder_.cpu().name == "cortex-a53" || decoder_.cpu().name == "generic") &&
           starts_with_any(it.instruction.op,
                           {"madd x", "msub x", "smaddl ", "smsubl ", "umaddl ", "umsubl "});
  }

  /// The global offset table and a constant section are neither volatile nor written.
  [[nodiscard]] bool reads_constant(const Statement& it) const {
    if (it.operations.back().memory.writes || it.references.size() != 1) return false;
    const Symbol& symbol = listing_.symbols[it.references[0].symbol];
    return holds_any(it.operations.back().instruction.op, {":got_lo12:"}) ||
           (symbol.label != kAbsent && !symbol.is_global &&
            listing_.sections[listing_.statements[symbol.label].section].is_constant);
  }

 private:
  void hold_next(Index k, std::string_view reason) {
    const Index next = listing_.next_content[k];
    if (next == kAbsent || !listing_.statements[next].has_code()) return;
    listing_.statements[next].make_barrier(Barrier::kPositional, reason);
  }

  /// The labels of a datum's first two symbols, or kAbsent.
  [[nodiscard]] std::pair<Index, Index> labels_in(Index k) const {
    if (k == kAbsent || listing_.statements[k].kind != StatementKind::kData)
      return {kAbsent, kAbsent};
    const std::vector<Reference>& named = listing_.statements[k].references;
    const auto label = [&](std::size_t r) {
      return r < named.size() ? listing_.symbols[named[r].symbol].label : kAbsent;
    };
    return {label(0), label(1)};
  }

  /// No compiler lets an access to the function's own frame throw.
  void hold_accesses(Index first, Index end) {
    for (Index k = first; k < end; ++k) {
      Statement& statement = listing_.statements[k];
      for (const Operation& it : statement.operations) {
        if (!it.accesses_memory() || it.is_call() || it.memory.base == stack_pointer_) continue;
        statement.make_barrier(Barrier::kMayThrow, "an exception handler covers this access");
      }
    }
  }

  [[nodiscard]] bool is_fused(const Operation& first, const Operation& second) const {
    return std::ranges::find_first_of(first.defs, second.uses) != first.defs.end() &&
           std::ranges::any_of(fused_, [&](const FusedPair& pair) {
             return first.mnemonic().starts_with(pair.first) &&
                    second.mnemonic().starts_with(pair.second);
           });
  }

  /// SiFive's 7 series runs a branch over one instruction as that instruction with a condition.
  [[nodiscard]] bool skips_one(Index k) const {
    const Statement& it = listing_.statements[k];
    if (!fuses_short_branches_ || it.operations.back().flow != Flow::kConditional ||
        it.references.size() != 1)
      return false;
    const Index label = listing_.symbols[it.references[0].symbol].label;
    const Index skipped = listing_.next_content[k];
    return label > skipped && listing_.next_content[label] == listing_.next_content[skipped];
  }

  [[nodiscard]] bool is_unwind_label(const Statement& it) const {
    return it.kind == StatementKind::kLabel && it.symbol != kAbsent &&
           listing_.uses[it.symbol].unwind;
  }

  /// Tables that are written out as data, and expressions, may say anything.
  [[nodiscard]] bool may_unwind_by_frame_pointer(const Statement& it) const {
    if (is_unwind_label(it) || boost::iequals(it.first_word(), ".cfi_escape")) return true;
    if (!boost::istarts_with(it.body, ".cfi_def_cfa") || boost::icontains(it.body, "_offset"))
      return false;
    const std::size_t first = it.body.find_first_not_of(" \t", it.first_word().size());
    const std::string_view reg = std::string_view(it.body).substr(std::min(first, it.body.size()));
    return !starts_with_any(reg, {"sp", "wsp", decoder_.is_arm() ? "31" : "2,"});
  }

  Listing& listing_;
  const Decoder& decoder_;
  Register stack_pointer_ = decoder_.stack_pointer();
  Register frame_pointer_ = decoder_.frame_pointer();
  std::vector<FusedPair> fused_;
  bool fuses_short_branches_ = decoder_.has_feature("short-forward-branch-opt");
  Index anchored_ = kAbsent;  // The last anchor names this instruction.
};

}  // namespace

void apply_safety_rules(Listing& listing) {
  SafetyRules rules(listing);
  for (Index k = 0; k < count_of(listing.statements); ++k) {
    Statement& statement = listing.statements[k];
    rules.set_barriers(k);
    rules.join_to_next(k);
    for (Operation& it : statement.operations) {
      it.statement = k;
      it.instruction.joined = it.instruction.joined || &it != statement.operations.data() ||
                              rules.is_accumulate_erratum(it);
      if (!it.accesses_memory()) continue;
      if (rules.reads_constant(statement)) it.memory.alias = kConstantMemory;
      it.memory.is_volatile = it.memory.alias != kConstantMemory &&
                              !listing.promises_of(listing.function_at(k)).no_volatile;
      if (!it.memory.is_volatile && it.mnemonic().starts_with("prf"))
        it.memory.alias = kConstantMemory;
    }
  }
  rules.hold_throwing_accesses();
  for (const FunctionRange& range : listing.functions) rules.fix_frame(range);
  hold_rigid_functions(listing);
}

}  // namespace supersched::assembly
