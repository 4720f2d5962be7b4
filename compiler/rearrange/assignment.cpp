#include "compiler/rearrange/assignment.hpp"

#include <algorithm>
#include <bit>

namespace supersched::assembly {
namespace {

/// It is so many trips away that it stands for the start or the end of straight code.
constexpr int kBeyond = 2;
/// A web may push so many others aside in turn.
constexpr int kMostEvictions = 1;

}  // namespace

Assignment::Assignment(const RegionModel& model, Arrangement& arrangement, Budget& budget)
    : webs_(model.webs),
      arrangement_(arrangement),
      budget_(budget),
      size_(model.size()),
      copies_(arrangement.copies),
      is_loop_(model.code.is_loop),
      ends_(webs_.all.size()),
      holders_(model.code.decoder->register_count()) {
  for (const Bundle& bundle : webs_.bundles) allowed_.push_back(bundle.shifts);
  for (Index w = 0; w < count_of(webs_.all); ++w) {
    const Web& web = webs_.all[w];
    if (copies_ == 1 && (web.enters || web.leaves)) allowed_[web.bundle] = 1;
    ends_[w][0] = web.enters && !is_loop_ ? Touch{0, -kBeyond, false} : web.touches.front();
    find_end(w);
    for (int copy = 0; copy < copies_; ++copy) {
      holders_[register_of(w, shift_of(web.bundle, copy))].push_back({w, copy});
    }
  }
  if (copies_ > 1) limit_ends_of_loop();
}

/// An unrolled loop copies values in before it starts and out after it ends. If none is in the
/// written register of another, those copies can run in any order.
void Assignment::limit_ends_of_loop() {
  for (const auto crosses : {&Web::enters, &Web::leaves}) {
    RegisterMask homes = 0;
    for (const Web& web : webs_.all) homes |= web.*crosses ? mask_of(web.home) : 0;
    for (const Web& web : webs_.all) {
      if (!(web.*crosses) || web.home >= kNumberedRegisters) continue;
      allowed_[web.bundle] &=
          1 | ~std::rotr(static_cast<std::uint32_t>(homes >> (web.home & kFileSize)), web.home);
    }
  }
}

void Assignment::find_end(Index w) {
  const Web& web = webs_.all[w];
  ends_[w][1] =
      web.leaves && !is_loop_
          ? Touch{0, kBeyond, false}
          : std::ranges::max(web.touches, {}, [&](const Touch& it) { return moment_of(it); });
}

void Assignment::find_ends(std::span<const Index> moved) {
  for (const Index operation : moved) {
    for (const Index web : webs_.touched[operation]) find_end(web);
  }
}

bool Assignment::clash(Instance a, Span span, Instance b) const {
  const Span other = span_of(b.web);
  if (!is_loop_) return span.first <= other.last && other.first <= span.last;
  // Of b's trips in this register, `before` is the last to start no later than a's.
  const Index trip = 2 * size_;
  const Index lead = span.first - other.first + (a.copy - b.copy) * trip;
  const Index before = b.copy - a.copy + copies_ * floor_divide(lead, copies_ * trip);
  const Index after = before + copies_;
  if (other.last + before * trip >= span.first || span.last >= other.first + after * trip)
    return true;
  // A value that leaves is not overwritten by the same trip or an earlier one, as those run to
  // their end. One that enters is there from the start, so no later trip may use its register
  // first.
  const Web& own = webs_.all[a.web];
  const Web& its = webs_.all[b.web];
  const int gap = own.enters && its.enters ? 1 : 0;
  return (own.leaves && after <= 0) || (its.leaves && before >= 0) ||
         (own.enters && before + gap > 0) || (its.enters && after - gap < 0);
}

const Assignment::Instance* Assignment::rival(Instance instance, Register reg) const {
  const Span span = span_of(instance.web);
  const std::vector<Instance>& all = holders_[reg];
  const auto found = std::ranges::find_if(
      all, [&](Instance other) { return other != instance && clash(instance, span, other); });
  budget_.charge(1 + (found - all.begin()));
  return found == all.end() ? nullptr : &*found;
}

bool Assignment::fits(Index bundle, int copy, int shift) const {
  return std::ranges::none_of(webs_.bundles[bundle].webs, [&](Index web) {
    return rival({web, copy}, register_of(web, shift)) != nullptr;
  });
}

/// Finds other registers for the instance's bundle, if need be at the expense of others.
// NOLINTNEXTLINE(misc-no-recursion): `depth` limits it.
bool Assignment::relocate(Instance instance, int depth) {
  const Index bundle = webs_.all[instance.web].bundle;
  const std::uint32_t choices =
      std::rotr(allowed_[bundle] & ~(1U << shift_of(bundle, instance.copy)), first_try_);
  const auto shift_at = [&](std::uint32_t rest) {
    return (std::countr_zero(rest) + first_try_) % kFileSize;
  };
  for (std::uint32_t rest = choices; rest != 0; rest &= rest - 1) {
    if (!fits(bundle, instance.copy, shift_at(rest))) continue;
    changes_.push_back({bundle, instance.copy, shift_of(bundle, instance.copy)});
    rename(bundle, instance.copy, shift_at(rest));
    return true;
  }
  if (depth == 0 || choices == 0) return false;
  const std::size_t mark = changes_.size();
  changes_.push_back({bundle, instance.copy, shift_of(bundle, instance.copy)});
  rename(bundle, instance.copy, shift_at(choices));
  for (const Index web : webs_.bundles[bundle].webs) {
    while (const Instance* other =
               rival({web, instance.copy}, register_of(web, shift_at(choices)))) {
      if (webs_.all[other->web].bundle != bundle && relocate(*other, depth - 1)) continue;
      rewind(mark);
      return false;
    }
  }
  return true;
}

bool Assignment::settle(Instance instance) {
  const Index bundle = webs_.all[instance.web].bundle;
  while (const Instance* found =
             rival(instance, register_of(instance.web, shift_of(bundle, instance.copy)))) {
    const Instance other = *found;
    // Two webs of a bundle clash wherever it goes.
    if (webs_.all[other.web].bundle == bundle && other.copy == instance.copy) return false;
    if (!relocate(instance, 0) && !relocate(other, 0) && !relocate(instance, kMostEvictions))
      return false;
  }
  return true;
}

bool Assignment::follow(std::span<const Index> moved, std::uint32_t random) {
  changes_.clear();
  first_try_ = static_cast<int>(random % kFileSize);
  find_ends(moved);
  for (const Index operation : moved) {
    for (const Index web : webs_.touched[operation]) {
      const Span span = span_of(web);
      if (is_loop_ && span.last - span.first >= 2 * size_ * copies_) return false;
      for (int copy = 0; copy < copies_; ++copy) {
        if (!settle({web, copy})) return false;
      }
    }
  }
  return true;
}

void Assignment::undo(std::span<const Index> moved) {
  rewind(0);
  find_ends(moved);
}

void Assignment::rewind(std::size_t changes) {
  for (; changes_.size() > changes; changes_.pop_back()) {
    rename(changes_.back().bundle, changes_.back().copy, changes_.back().shift);
  }
}

void Assignment::prefer_written() {
  for (bool changed = true; std::exchange(changed, false);) {
    for (Index bundle = 0; bundle < count_of(webs_.bundles); ++bundle) {
      for (int copy = 0; copy < copies_; ++copy) {
        if (shift_of(bundle, copy) == 0 || !fits(bundle, copy, 0)) continue;
        rename(bundle, copy, 0);
        changed = true;
      }
    }
  }
}

Register Assignment::register_of(Index web, int shift) const {
  return shifted(webs_.all[web].home, shift);
}

void Assignment::rename(Index bundle, int copy, int shift) {
  for (const Index web : webs_.bundles[bundle].webs) {
    std::vector<Instance>& old = holders_[register_of(web, shift_of(bundle, copy))];
    *std::ranges::find(old, Instance{web, copy}) = old.back();
    old.pop_back();
    holders_[register_of(web, shift)].push_back({web, copy});
  }
  shift_of(bundle, copy) = static_cast<std::uint8_t>(shift);
}

}  // namespace supersched::assembly
