#include "search/cycles/nogood_table.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace supersched::cycles {
namespace {

constexpr std::size_t kLeafSize = 32;
/// Keeps the positions of releases and holds within 32 bits.
constexpr std::size_t kMostBytes = std::size_t{64} << 30;

}  // namespace

NogoodTable::NogoodTable(const RankedProblem& ranked, std::size_t memory_bytes)
    : ranked_(&ranked),
      words_(ranked.words()),
      memory_bytes_(std::min(memory_bytes, kMostBytes)),
      members_(words_) {
  reset();
}

void NogoodTable::reset() {
  bytes_ = 0;
  branches_.clear();
  common_.clear();
  releases_.clear();
  holds_.clear();
  for (Index k = 0; k < ranked_->exit_count(); ++k) add_branch();
}

Index NogoodTable::add_branch() {
  branches_.push_back({.split_size = kLeafSize});
  common_.resize(common_.size() + words_, ~Word{0});
  return count_of(branches_) - 1;
}

void NogoodTable::note(Index branch, Cost cost, NodeSet members) {
  branches_[branch].greatest_cost = std::max(branches_[branch].greatest_cost, cost);
  intersect(common(branch), members);
}

void NogoodTable::add_to_leaf(Index leaf, const Nogood& nogood, NodeSet members) {
  note(leaf, nogood.cost, members);
  branches_[leaf].nogoods.push_back(nogood);
  branches_[leaf].members.insert(branches_[leaf].members.end(), members.begin(), members.end());
}

void NogoodTable::add(const Frontier& frontier, const Reason& reason, std::uint64_t& ticks) {
  // Vectors keep up to twice their size, and briefly three times as they grow.
  const std::size_t bytes =
      2 * (sizeof(Nogood) + words_ * sizeof(Word)) +
      3 * (reason.releases.size() * sizeof(Release) + frontier.holds().size() * sizeof(Hold));
  if (bytes > memory_bytes_) return;
  if (bytes_ + bytes > memory_bytes_) reset();
  bytes_ += bytes;
  const Cycle now = frontier.now();
  Nogood nogood{reason.cost - Cost{ranked_->weight_from(frontier.open_exit())} * now,
                static_cast<std::uint32_t>(releases_.size()),
                static_cast<std::uint32_t>(holds_.size()),
                static_cast<std::uint16_t>(reason.releases.size()), 0};
  clear(members_);
  for (const Release& release : reason.releases) {
    releases_.push_back({release.node, release.cycle - now});
    unite(members_, ranked_->closure(release.node));
  }
  // Only releases in the future can fail to hold, so they go first.
  std::partition(releases_.begin() + nogood.first_release, releases_.end(),
                 [](const Release& release) { return release.cycle > 0; });
  for (const Hold& hold : frontier.holds()) {
    if (!has_resource(reason.holds, hold.resource)) continue;
    holds_.push_back(
        {hold.resource, hold.until - now, frontier.held(hold.resource, hold.until - 1)});
    ++nogood.hold_count;
  }
  Index branch = frontier.open_exit();
  while (branches_[branch].node != kNoNode) {
    note(branch, nogood.cost, members_);
    branch = branches_[branch].without + (contains(members_, branches_[branch].node) ? 1 : 0);
    ticks += 4 + words_ / 2;
  }
  add_to_leaf(branch, nogood, members_);
  ticks += 60 + reason.releases.size() * (2 + words_ / 4);
  if (branches_[branch].nogoods.size() >= branches_[branch].split_size) split(branch);
}

void NogoodTable::split(Index leaf) {
  const Index size = count_of(branches_[leaf].nogoods);
  std::vector<Index> counts(ranked_->size());
  for (Index k = 0; k < size; ++k) {
    for (std::size_t w = 0; w < words_; ++w) {
      members_[w] = branches_[leaf].members[k * words_ + w] & ~common(leaf)[w];
    }
    for_each_member(members_, [&](Index node) { ++counts[node]; });
  }
  const auto evenest = std::ranges::min_element(
      counts, {}, [&](Index count) { return count == 0 ? kNever : std::abs(2 * count - size); });
  if (*evenest == 0) {
    branches_[leaf].split_size *= 2;
    return;
  }
  const auto node = static_cast<Index>(evenest - counts.begin());
  const Index without = add_branch();
  add_branch();
  const std::vector<Nogood> nogoods = std::exchange(branches_[leaf].nogoods, {});
  const std::vector<Word> members = std::exchange(branches_[leaf].members, {});
  branches_[leaf].node = node;
  branches_[leaf].without = without;
  for (Index k = 0; k < size; ++k) {
    const NodeSet own = NodeSet(members).subspan(k * words_, words_);
    add_to_leaf(without + (contains(own, node) ? 1 : 0), nogoods[k], own);
  }
}

bool NogoodTable::applies(const Nogood& nogood, const Frontier& frontier) const {
  const Cycle now = frontier.now();
  for (const Release& release :
       std::span(releases_).subspan(nogood.first_release, nogood.release_count)) {
    if (release.cycle <= 0) break;
    if (frontier.release(release.node) < now + release.cycle) return false;
  }
  return std::ranges::all_of(
      std::span(holds_).subspan(nogood.first_hold, nogood.hold_count), [&](const Hold& hold) {
        return frontier.held(hold.resource, now + hold.until - 1) >= hold.amount;
      });
}

void NogoodTable::recall(const Nogood& nogood, const Frontier& frontier, Reason& reason) const {
  reason.clear();
  reason.cost = nogood.cost + Cost{ranked_->weight_from(frontier.open_exit())} * frontier.now();
  for (const Release& release :
       std::span(releases_).subspan(nogood.first_release, nogood.release_count)) {
    reason.releases.push_back({release.node, frontier.now() + release.cycle});
  }
  for (const Hold& hold : std::span(holds_).subspan(nogood.first_hold, nogood.hold_count)) {
    reason.holds |= ResourceSet{1} << hold.resource;
  }
}

bool NogoodTable::find(const Frontier& frontier, Cost cost, Reason& reason, std::uint64_t& ticks) {
  const Cost wanted = cost - Cost{ranked_->weight_from(frontier.open_exit())} * frontier.now();
  const NodeSet remaining = frontier.remaining();
  const auto all_remain = [&](const Word* nodes) {
    Word missing = 0;
    for (std::size_t w = 0; w < words_; ++w) missing |= nodes[w] & ~remaining[w];
    return missing == 0;
  };
  stack_.assign(1, frontier.open_exit());
  while (!stack_.empty()) {
    const Index index = stack_.back();
    const Branch& branch = branches_[index];
    stack_.pop_back();
    ticks += 3 + words_ / 4;
    if (branch.greatest_cost < wanted || !all_remain(common(index).data())) continue;
    if (branch.node != kNoNode) {
      stack_.push_back(branch.without);
      if (contains(remaining, branch.node)) stack_.push_back(branch.without + 1);
      continue;
    }
    ticks += branch.nogoods.size() * (1 + words_ / 8);
    for (Index k = count_of(branch.nogoods) - 1; k >= 0; --k) {
      const Nogood& nogood = branch.nogoods[k];
      if (nogood.cost >= wanted && all_remain(&branch.members[k * words_]) &&
          applies(nogood, frontier)) {
        recall(nogood, frontier, reason);
        return true;
      }
    }
  }
  return false;
}

}  // namespace supersched::cycles
