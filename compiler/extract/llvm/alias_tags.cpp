// "May overlap" is not transitive, but sharing a tag is. So an access that may overlap those of
// several tags must either merge them or go without a tag, and it does whichever loses less.
#include "compiler/extract/llvm/alias_tags.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

namespace supersched::extract {
namespace {

/// All pairs are compared, so only this many of the most often run footprints get a tag.
constexpr std::size_t kMostFootprints = 2000;
/// Slots at fixed offsets from the caller's frame may overlap, and count as one object.
constexpr int kFixedSlots = -1;

/// Bytes in an object that is the same all through a call of the function, or anywhere.
struct Location {
  const llvm::Value* object = nullptr;
  std::optional<int> spill_slot{};
  std::optional<std::pair<std::int64_t, std::int64_t>>
      bytes{};  ///< The first, and one past the last.
  llvm::MDNode* type = nullptr;

  friend auto operator<=>(const Location&, const Location&) = default;
};

/// All that one instruction may touch.
using Footprint = std::vector<Location>;

bool is_constant(const llvm::MachineMemOperand* operand) {
  if (operand->isStore() || !operand->isUnordered()) return false;
  if (const llvm::PseudoSourceValue* area = operand->getPseudoValue()) {
    return area->isGOT() || area->isConstantPool() || area->isJumpTable();
  }
  if (operand->getValue() == nullptr) return false;
  const auto* global =
      llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(operand->getValue()));
  return global != nullptr && global->isConstant();
}

/// The result of a call is none, since one call may give the same memory as another, or other
/// memory on each trip.
bool is_lasting_object(const llvm::Value* value) {
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(value);
  return llvm::isa<llvm::Argument, llvm::GlobalVariable>(value) ||
         (local != nullptr && local->isStaticAlloca());
}

void add_locations(const llvm::MachineMemOperand& operand, const llvm::MachineFunction& code,
                   Footprint& footprint) {
  Location location{.type = operand.getAAInfo().TBAA};
  const auto set_bytes = [&](std::int64_t start) {
    const llvm::LocationSize size = operand.getSize();
    if (!size.hasValue() || size.isScalable()) return;
    start += operand.getOffset();
    location.bytes = {start, start + static_cast<std::int64_t>(size.getValue().getFixedValue())};
  };
  const llvm::Value* pointer = operand.getValue();
  if (const auto* slot =
          llvm::dyn_cast_or_null<llvm::FixedStackPseudoSourceValue>(operand.getPseudoValue())) {
    const llvm::MachineFrameInfo& frame = code.getFrameInfo();
    const int index = slot->getFrameIndex();
    if (frame.isSpillSlotObjectIndex(index)) {
      location.spill_slot = std::max(index, kFixedSlots);
      if (frame.isFixedObjectIndex(index)) set_bytes(frame.getObjectOffset(index));
    } else if (const llvm::AllocaInst* local = frame.getObjectAllocation(index)) {
      location.object = is_lasting_object(local) ? local : nullptr;
    }
  }
  if (pointer == nullptr) return footprint.push_back(location);

  std::int64_t offset = 0;
  const llvm::Value* base =
      llvm::GetPointerBaseWithConstantOffset(pointer, offset, code.getDataLayout());
  if (is_lasting_object(base)) set_bytes(offset);
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(base, objects);
  if (objects.empty() || !llvm::all_of(objects, is_lasting_object)) objects = {nullptr};
  for (const llvm::Value* object : objects) {
    location.object = object;
    footprint.push_back(location);
  }
}

class OverlapTest {
 public:
  explicit OverlapTest(const llvm::MachineFunction& code)
      : library_(llvm::Triple()),
        anywhere_(
            llvm::PoisonValue::get(llvm::PointerType::get(code.getFunction().getContext(), 0))) {
    analyses_.addAAResult(by_type_);
  }

  bool operator()(const Footprint& first, const Footprint& second) {
    return llvm::any_of(first, [&](const Location& a) {
      return llvm::any_of(second, [&](const Location& b) { return may_overlap(a, b); });
    });
  }

 private:
  bool may_overlap(const Location& a, const Location& b) {
    const bool is_same_object = a.object == b.object && a.spill_slot == b.spill_slot;
    if (is_same_object && a.bytes && b.bytes) {
      return a.bytes->first < b.bytes->second && b.bytes->first < a.bytes->second;
    }
    // No pointer of the program's reaches a spill slot, but an access of the compiler's own may.
    if (a.spill_slot || b.spill_slot) return is_same_object || is_unknown(a) || is_unknown(b);
    if (!is_same_object && a.object != nullptr && b.object != nullptr &&
        are_distinct(a.object, b.object)) {
      return false;
    }
    return types_overlap(a.type, b.type);
  }

  static bool is_unknown(const Location& it) {
    return !it.spill_slot && it.object == nullptr && it.type == nullptr;
  }

  /// An argument cannot point to what the function itself allocates, nor to a `restrict` one's.
  static bool are_distinct(const llvm::Value* a, const llvm::Value* b) {
    return (llvm::isIdentifiedObject(a) && llvm::isIdentifiedObject(b)) ||
           llvm::isIdentifiedFunctionLocal(a) || llvm::isIdentifiedFunctionLocal(b);
  }

  bool types_overlap(llvm::MDNode* a, llvm::MDNode* b) {
    if (a == nullptr || b == nullptr || a == b) return true;
    const auto [entry, is_new] = known_types_.try_emplace({a, b});
    const auto typed = [&](llvm::MDNode* type) {
      return llvm::MemoryLocation::getBeforeOrAfter(anywhere_, llvm::AAMDNodes(type, {}, {}, {}));
    };
    if (is_new) entry->second = !analyses_.isNoAlias(typed(a), typed(b));
    return entry->second;
  }

  llvm::TargetLibraryInfoImpl library_;
  llvm::TargetLibraryInfo library_view_{library_};
  llvm::TypeBasedAAResult by_type_;
  llvm::AAResults analyses_{library_view_};
  const llvm::Value* anywhere_;
  llvm::DenseMap<std::pair<llvm::MDNode*, llvm::MDNode*>, bool> known_types_;
};

/// The accesses that have one footprint.
struct Group {
  const Footprint* footprint;
  double weight = 0;
  std::vector<Index> accesses{};
  std::vector<Index> rivals{};  ///< The other groups that it may overlap.
  double rivals_weight = 0;
  Alias tag = kAnyMemory;
};

/// No two rivals ever have different tags. The groups with the least to overlap come first, so that
/// one which overlaps everything does not draw all others into its tag.
void assign_tags(std::vector<Group>& groups) {
  std::vector<Index> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](Index g) { return groups[g].weight + groups[g].rivals_weight; });
  double total = 0;
  for (const Group& group : groups) total += group.weight;
  std::vector<double> tag_weights;
  for (const Index g : order) {
    Group& group = groups[g];
    std::vector<char> is_met(tag_weights.size());
    double met_weight = 0;
    double merging_loses = 0;  // The pairs of accesses that could no longer be told apart.
    for (const Index rival : group.rivals) {
      const Alias tag = groups[rival].tag;
      if (tag == kAnyMemory || std::exchange(is_met[tag], 1) != 0) continue;
      merging_loses += met_weight * tag_weights[tag];
      met_weight += tag_weights[tag];
    }
    const double outside = total - group.weight - std::max(met_weight, group.rivals_weight);
    if (merging_loses > group.weight * std::max(outside, 0.0)) continue;
    group.tag = count_of(tag_weights);
    tag_weights.push_back(met_weight + group.weight);
    for (Group& other : groups) {
      if (&other != &group && other.tag != kAnyMemory && is_met[other.tag] != 0)
        other.tag = group.tag;
    }
  }
}

}  // namespace

std::vector<Alias> find_alias_tags(const llvm::MachineFunction& code,
                                   std::span<const Access> accesses) {
  std::vector<Alias> tags(accesses.size(), kAnyMemory);
  std::map<Footprint, Index> numbers;
  std::vector<Group> groups;
  for (Index k = 0; k < count_of(accesses); ++k) {
    const llvm::MachineInstr& instruction = *accesses[k].code;
    if (instruction.memoperands_empty()) continue;
    if (!instruction.mayStore() && llvm::all_of(instruction.memoperands(), is_constant)) {
      tags[k] = kConstantMemory;
      continue;
    }
    Footprint footprint;
    for (const auto* operand : instruction.memoperands()) add_locations(*operand, code, footprint);
    const auto [entry, is_new] = numbers.try_emplace(std::move(footprint), count_of(groups));
    if (is_new) groups.push_back({&entry->first});
    groups[entry->second].weight += accesses[k].count + 1;  // Code that never ran counts a little.
    groups[entry->second].accesses.push_back(k);
  }
  std::ranges::stable_sort(groups, std::greater{}, &Group::weight);
  if (groups.size() > kMostFootprints) groups.erase(groups.begin() + kMostFootprints, groups.end());

  OverlapTest may_overlap(code);
  for (Index a = 0; a < count_of(groups); ++a) {
    for (Index b = 0; b < a; ++b) {
      if (!may_overlap(*groups[a].footprint, *groups[b].footprint)) continue;
      for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
        groups[one].rivals.push_back(other);
        groups[one].rivals_weight += groups[other].weight;
      }
    }
  }
  assign_tags(groups);
  std::map<Alias, Alias> renumbered;
  for (const Group& group : groups) {
    if (group.tag == kAnyMemory) continue;
    const Alias tag = renumbered.try_emplace(group.tag, count_of(renumbered)).first->second;
    for (const Index k : group.accesses) tags[k] = tag;
  }
  return tags;
}

}  // namespace supersched::extract
