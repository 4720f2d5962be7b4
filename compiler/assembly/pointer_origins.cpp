#include "compiler/assembly/pointer_origins.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "compiler/assembly/calling_convention.hpp"

namespace supersched::assembly {
namespace {

/// It has a bit for each argument that a value may be computed from, and these two.
using Origins = std::uint16_t;
constexpr Origins kStackOrigin = 1 << 8;
constexpr Origins kUnknownOrigin = 1 << 9;
constexpr int kArgumentCount = 8;
/// Real functions settle in a pass or two more than their loops are deep.
constexpr int kMostPasses = 20;

struct PointerState {
  std::array<Origins, kFileSize> origins{};
  /// The stack pointer and the frame pointer, less the stack pointer at the function's entry.
  std::array<std::optional<std::int64_t>, 2> depths{};

  friend bool operator==(const PointerState&, const PointerState&) = default;
};

/// Returns whether `into` changes. It is empty where control has not come yet.
bool merge(std::optional<PointerState>& into, const PointerState& other) {
  PointerState both = into.value_or(other);
  std::ranges::transform(both.origins, other.origins, both.origins.begin(), std::bit_or{});
  for (std::size_t k = 0; k < both.depths.size(); ++k) {
    if (both.depths.at(k) != other.depths.at(k)) both.depths.at(k).reset();
  }
  return std::exchange(into, both) != both;
}

class PointerTracer {
 public:
  PointerTracer(Listing& listing, const FunctionRange& range)
      : listing_(listing),
        range_(range),
        statements_(std::span(listing.statements).first(range.end).subspan(range.first)) {
    unknown_.origins.fill(kUnknownOrigin);
    PointerState entry = unknown_;
    for (int k = 0; k < kArgumentCount; ++k) {
      entry.origins.at(convention_.first_argument + k) = promises_.pointers & (1 << k);
    }
    entry.origins.at(frame_[0]) = kStackOrigin;
    entry.depths[0] = 0;
    for (const Register reg : frame_) unknown_.origins.at(reg) |= kStackOrigin;
    labels_[statements_.front().symbol] = entry;
  }

  void run() {
    bool changed = true;
    for (int pass = 0; changed && pass < kMostPasses; ++pass) changed = walk();
    for (Statement& statement : statements_) {
      for (Operation& it : statement.operations) {
        if (changed) it.memory.arguments = 0;
        if (changed || frame_leaks_) it.memory.is_private = false;
      }
    }
  }

 private:
  /// Returns whether the state at some label has changed.
  bool walk() {
    bool changed = false;
    std::map<Index, std::optional<PointerState>> by_section;
    for (Statement& statement : statements_) {
      std::optional<PointerState>& state = by_section[statement.section];
      if (statement.kind == StatementKind::kLabel && statement.symbol != kAbsent) {
        if (listing_.uses[statement.symbol].entered) merge(state, unknown_);
        if (const auto& known = labels_[statement.symbol]) merge(state, *known);
      }
      if (!state) continue;
      for (Operation& it : statement.operations) step(it, *state);
      if (hides_effects(statement)) {
        state = unknown_;
        frame_leaks_ = true;
      }
      if (statement.operations.empty() || !statement.operations.back().transfers_control())
        continue;
      for (const Reference& target : statement.references) {
        changed |= merge(labels_[target.symbol], *state);
      }
      if (!statement.operations.back().falls_through()) state.reset();
    }
    return changed;
  }

  [[nodiscard]] bool hides_effects(const Statement& it) const {
    // Control has come here, so data is run as code. LLVM rejects some of GCC's .loc lines.
    if (it.operations.empty()) {
      return it.has_code() || it.kind == StatementKind::kData ||
             (it.rejected && it.first_word() != ".loc");
    }
    if (it.operations.back().is_call()) return !reaches_standard_function(listing_, range_, it);
    return it.barrier != Barrier::kNone &&
           std::ranges::none_of(std::array{"nop", "bti", "hint", "paciasp", "autiasp"},
                                [&](auto name) { return it.operations.back().mnemonic() == name; });
  }

  void step(Operation& it, PointerState& state) {
    if (it.is_call()) {
      for (Register reg = 0; reg < kFileSize; ++reg) {
        if ((convention_.callee_saved & mask_of(reg)) == 0 || reg == convention_.link) {
          state.origins.at(reg) = kUnknownOrigin;
        }
      }
      return;
    }
    Origins read = it.encoding.has_symbol() ? kUnknownOrigin : 0;
    int stack_reads = 0;
    for (const Register reg : it.uses) {
      const Origins origins = reg < kFileSize            ? state.origins.at(reg)
                              : reg < kNumberedRegisters ? kUnknownOrigin
                                                         : 0;
      read |= origins;
      stack_reads += (origins & kStackOrigin) != 0 ? 1 : 0;
    }
    if (it.accesses_memory()) {
      read = describe(it, state);
      // Any other read of such an address stores it, or makes an index of it.
      if (it.memory.size > 0 && is_frame(it.memory.base) &&
          (state.origins.at(it.memory.base) & kStackOrigin) != 0)
        --stack_reads;
    }
    const bool sets_frame = !it.accesses_memory() && !it.defs.empty() && is_frame(it.defs[0]);
    if (stack_reads > 0 && !sets_frame) frame_leaks_ = true;
    const auto depth = depth_of(it.encoding.sum, state);
    const bool loads_pointer = it.memory.size == 0 || it.memory.size >= pointer_bytes_;
    for (const Register reg : it.defs) {
      if (reg >= kFileSize) continue;
      const bool is_loaded = it.memory.reads && reg != it.encoding.summed;
      state.origins.at(reg) = !is_loaded ? read : loads_pointer ? kUnknownOrigin : 0;
      if (reg == frame_[0]) state.origins.at(reg) |= kStackOrigin;
      if (is_frame(reg))
        state.depths.at(reg == frame_[1]) = reg == it.encoding.summed ? depth : std::nullopt;
    }
  }

  /// Gives the origins of the address.
  Origins describe(Operation& access, const PointerState& state) const {
    MemoryReference& memory = access.memory;
    Origins origins = memory.size == 0 || memory.base == kNoRegister ? kUnknownOrigin : 0;
    for (const Register reg : {memory.base, memory.index}) {
      if (reg != kNoRegister) origins |= state.origins.at(reg);
    }
    // A register that is added afterwards joins the base.
    const Register added = access.encoding.sum.terms[1].reg;
    memory.arguments = origins < kStackOrigin ? origins : 0;
    memory.is_exclusive = (memory.arguments & ~promises_.exclusive) == 0;
    const auto depth = memory.address ? depth_of(*memory.address, state) : std::nullopt;
    memory.is_private = depth && memory.size > 0 && *depth + memory.size <= 0;
    return origins | (added == kNoRegister ? 0 : state.origins.at(added));
  }

  [[nodiscard]] bool is_frame(Register reg) const { return reg == frame_[0] || reg == frame_[1]; }

  [[nodiscard]] std::optional<std::int64_t> depth_of(const LinearSum& sum,
                                                     const PointerState& state) const {
    if (!is_frame(sum.terms[0].reg) || sum.terms[1].reg != kNoRegister) return std::nullopt;
    const auto& base = state.depths.at(sum.terms[0].reg == frame_[1]);
    return base ? std::optional(*base + sum.constant) : std::nullopt;
  }

  const Listing& listing_;
  const FunctionRange& range_;
  std::span<Statement> statements_;
  const validator::FunctionPromises& promises_ = listing_.promises_of(range_);
  const CallingConvention& convention_ = convention_of(*listing_.decoder);
  std::array<Register, 2> frame_{listing_.decoder->stack_pointer(),
                                 listing_.decoder->frame_pointer()};
  int pointer_bytes_ = listing_.decoder->cpu().triple.starts_with("riscv32") ? 4 : 8;
  PointerState unknown_;
  std::map<Index, std::optional<PointerState>> labels_;
  bool frame_leaks_ = false;  // Some other register, or memory, may hold an address in the frame.
};

/// Clang writes "8-byte Folded Spill". In a large frame it may reach a slot by a third register,
/// and then an access with no comment might do so too.
void trust_spill_comments(Listing& listing, std::span<Statement> statements) {
  std::vector<Statement*> spills;
  for (Statement& it : statements) {
    const std::size_t place = it.text.rfind("-byte Folded ");
    if (place == std::string::npos || it.operations.empty()) continue;
    const MemoryReference& memory = it.operations.back().memory;
    if (!memory.by_stack || memory.index != kNoRegister) return;
    if (std::string_view(it.text).substr(0, place).ends_with(fmt::format(" {}", memory.size))) {
      spills.push_back(&it);
    }
  }
  for (Statement* it : spills) {
    it->operations.back().memory.is_private = true;
    it->operations.back().memory.is_volatile = false;
    listing.promises.spills.insert(it->line);
  }
}

}  // namespace

void trace_pointers(Listing& listing) {
  const auto is_frame = [&](Register reg) {
    return reg == listing.decoder->stack_pointer() || reg == listing.decoder->frame_pointer();
  };
  for (const FunctionRange& range : listing.functions) {
    const auto statements = std::span(listing.statements).first(range.end).subspan(range.first);
    for (Statement& statement : statements) {
      for (Operation& it : statement.operations) {
        it.memory.by_stack = is_frame(it.memory.base) || is_frame(it.memory.index);
      }
    }
    if (listing.promises_of(range).no_volatile && listing.is_declared(range)) {
      PointerTracer(listing, range).run();
    }
    if (!listing.is_expanded) trust_spill_comments(listing, statements);
  }
}

}  // namespace supersched::assembly
