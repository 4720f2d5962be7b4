#include "compiler/rearrange/webs.hpp"

#include <bit>

#include <boost/pending/disjoint_sets.hpp>

namespace supersched::assembly {
namespace {

/// An increment counts as an update where accesses may pass it, so that their base stays put.
std::vector<RegisterMask> find_updates(std::span<const Operation> code) {
  RegisterMask bases = 0;
  for (const Operation& it : code) {
    if (has_free_offset(it)) bases |= mask_of(it.memory.base);
  }
  std::vector<RegisterMask> updated;
  for (const Operation& it : code) {
    RegisterMask mask =
        it.encoding.increments(it.encoding.summed) ? bases & mask_of(it.encoding.summed) : 0;
    for (const Operand& each : it.encoding.operands) {
      for (int k = 0; each.is_tied && k < each.count; ++k) mask |= mask_of(shifted(each.first, k));
    }
    updated.push_back(mask);
  }
  return updated;
}

class WebBuilder {
 public:
  WebBuilder(Webs& webs, const RegionCode& code)
      : webs_(webs), code_(code), current_(code.decoder->register_count()) {
    find_permanent();
    for (Index i = 0; i < code.size(); ++i) visit(i, 0);
    for (const Register reg : code.live_out) {
      if (current_[reg].web != kAbsent) webs.all[current_[reg].web].leaves = true;
    }
    // What a trip reads before it starts a web there belongs to the last web of the trip before.
    for (Webs::Use& each : current_) each.trip = 1;
    for (Index i = 0; code.is_loop && i < code.size(); ++i) visit(i, 1);
    form_bundles();
  }

 private:
  void find_permanent() {
    std::vector<char> renewed(current_.size());
    is_permanent_.resize(current_.size());
    for (const Register reg : code_.live_out) is_permanent_[reg] = 1;
    for (Index i = 0; i < code_.size(); ++i) {
      for (const Register reg : code_.operations[i].uses)
        is_permanent_[reg] |= code_.is_loop ? 1 : 0;
      for (const Register reg : code_.operations[i].defs)
        renewed[reg] |= webs_.updates(i, reg) ? 0 : 1;
    }
    for (Register reg = 0; reg < count_of(current_); ++reg) {
      if (renewed[reg] != 0) is_permanent_[reg] = 0;
      if (is_permanent_[reg] != 0) webs_.available &= ~mask_of(reg);
    }
  }

  void start_web(Register reg) {
    current_[reg] = {count_of(webs_.all), 0};
    webs_.all.push_back({reg});
    shifts_.push_back(
        reg >= kNumberedRegisters
            ? 1
            : 1 | std::rotr(static_cast<std::uint32_t>(webs_.available >> (reg & kFileSize)), reg));
  }

  void touch(Index operation, Register reg, bool writes) {
    const auto [web, trip] = current_[reg];
    if (web == kAbsent) return;
    webs_.all[web].touches.push_back({operation, trip, writes});
    webs_.all[web].enters |= trip > 0;
    // A debugger or an unwinder may look at the registers at a fixed operation.
    const bool spans_fixed = webs_.all[web].touches.front().operation <= last_fixed_;
    if (code_.operations[operation].is_rigid || spans_fixed) shifts_[web] = 1;
    std::vector<Index>& touched = webs_.touched[operation];
    if (std::ranges::count(touched, web) == 0) touched.push_back(web);
  }

  void visit(Index i, int lap) {
    const Operation& it = code_.operations[i];
    if (it.is_fixed) last_fixed_ = i;
    for (const Register reg : it.uses) {
      if (!code_.is_loop && current_[reg].web == kAbsent && is_permanent_[reg] == 0) {
        start_web(reg);
        webs_.all.back().enters = true;
      }
      touch(i, reg, false);
      // A branch also uses what is live where it goes, and that must stay in its register.
      const bool goes_on = it.transfers_control() &&
                           std::ranges::count(it.uses, reg) >
                               std::ranges::count(it.encoding.operands, reg, &Operand::first);
      if (goes_on && current_[reg].web != kAbsent) shifts_[current_[reg].web] = 1;
    }
    bind_operands(i, Operand::Kind::kUse);
    for (const Register reg : it.defs) {
      if (!webs_.updates(i, reg)) lap == 0 ? start_web(reg) : void(current_[reg] = {});
      touch(i, reg, true);
    }
    bind_operands(i, Operand::Kind::kDef);
  }

  void bind_operands(Index i, Operand::Kind kind) {
    const std::vector<Operand>& operands = code_.operations[i].encoding.operands;
    for (std::size_t k = 0; k < std::min(operands.size(), kMostOperands); ++k) {
      const Operand& each = operands[k];
      if (each.kind != kind || each.count == 0) continue;
      const Webs::Use first = current_[each.first];
      if (first.web != kAbsent) webs_.of_operand[i].at(k) = first;
      for (int part = 0; part < each.count; ++part) {
        const Webs::Use own = current_[shifted(each.first, part)];
        if (own.web == kAbsent) continue;
        shifts_[own.web] &= each.shifts;
        // A tuple of values from different trips, or with a register that has no web, stays.
        for (int other = 0; other < each.count; ++other) {
          const Webs::Use beside = current_[shifted(each.first, other)];
          if (beside.web == kAbsent || beside.trip != own.trip) shifts_[own.web] = 1;
          if (beside.web != kAbsent) sets_.union_set(own.web, beside.web);
        }
      }
    }
  }

  void form_bundles() {
    std::vector<Index> bundle_of_root(webs_.all.size(), kAbsent);
    for (Index w = 0; w < count_of(webs_.all); ++w) {
      Index& bundle = bundle_of_root[sets_.find_set(w)];
      if (bundle == kAbsent) {
        bundle = count_of(webs_.bundles);
        webs_.bundles.emplace_back();
      }
      webs_.all[w].bundle = bundle;
      webs_.bundles[bundle].webs.push_back(w);
      webs_.bundles[bundle].shifts &= shifts_[w];
    }
  }

  [[nodiscard]] std::size_t most_webs() const {
    std::size_t count = current_.size();
    for (const Operation& it : code_.operations) count += it.defs.size();
    return count;
  }

  Webs& webs_;
  const RegionCode& code_;
  Index last_fixed_ = kAbsent;
  std::vector<Webs::Use> current_;  // It has the web that each register holds.
  std::vector<char> is_permanent_;
  std::vector<std::uint32_t> shifts_;  // They are each web's.
  boost::disjoint_sets_with_storage<> sets_{most_webs()};
};

}  // namespace

Webs::Webs(const RegionCode& code, RegisterMask spare)
    : touched(code.size()),
      of_operand(code.size()),
      updated(find_updates(code.operations)),
      available(spare) {
  const WebBuilder builder(*this, code);
}

bool has_free_offset(const Operation& operation) {
  const MemoryReference& memory = operation.memory;
  return !operation.is_rigid && memory.address && memory.offsets.has(memory.address->constant) &&
         std::ranges::count(operation.uses, memory.base) == 1;
}

}  // namespace supersched::assembly
