// No proof is accepted for a false claim. Brute force says which claims are false.
#include <functional>
#include <random>
#include <utility>

#include "formats/proof_json.hpp"
#include "proofs/claims.hpp"
#include "proofs/proof_checker.hpp"
#include "tests/support/small_cases.hpp"
#include "workflows/certify_block.hpp"

namespace supersched::testing {
namespace {

constexpr std::string_view kLemmasHold = "its lemmas lead to no contradiction";

/// Visits small cases whose proofs have lemmas.
void for_each_proof(unsigned seeds,
                    const std::function<void(const Case&, const Result&, const Proof&)>& visit) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Case c = random_case(seed, {4, 7, 0.3});
    INFO(describe(c));
    const Result result = certify_block(c.block, c.machine, {kNoLimits});
    const Proof proof = parse_proof(result.proof, c.machine);
    if (!proof.lemmas.empty()) visit(c, result, proof);
  }
}

/// Visits the case with each one of its rules eased by the least amount.
void for_each_easier_case(const Case& c, const std::function<void(const Case&)>& visit) {
  const auto ease = [&](bool can, auto change) {
    if (!can) return;
    Case easier = c;
    change(easier.block, easier.machine);
    visit(easier);
  };
  for (Index k = 0; k < count_of(c.block.edges); ++k) {
    ease(c.block.edges[k].latency > 0, [&](Block& b, Machine&) { --b.edges[k].latency; });
    ease(true, [&](Block& b, Machine&) { b.edges.erase(b.edges.begin() + k); });
  }
  for (Index i = 0; i < count_of(c.block.instructions); ++i) {
    const Instruction& it = c.block.instructions[i];
    ease(it.occupancy > 1, [&](Block& b, Machine&) { --b.instructions[i].occupancy; });
    ease(it.serializing, [&](Block& b, Machine&) { b.instructions[i].serializing = false; });
    ease(!c.block.partial.cycles.empty() && c.block.partial.cycles[i] != kUnscheduled,
         [&](Block& b, Machine&) { b.partial.cycles[i] = kUnscheduled; });
  }
  ease(c.block.partial.from > 1, [](Block& b, Machine&) { --b.partial.from; });
  for (Index u = 0; u < count_of(c.machine.units); ++u)
    ease(true, [&](Block&, Machine& m) { ++m.units[u].count; });
  ease(true, [](Block&, Machine& m) { ++m.issue_width; });
  ease(true, [](Block&, Machine& m) { m.ignore_occupancy = true; });
  ease(true, [](Block&, Machine& m) { m.ignore_serializing = true; });
}

/// Visits the proof with each number changed, and with each step, assumption and lemma left out.
void for_each_mutant(Proof proof, const std::function<void(const Proof&)>& visit) {
  const auto change = [&](std::int32_t& number) {
    constexpr std::int32_t kMost = std::numeric_limits<std::int32_t>::max();
    const std::int32_t was = number;
    for (const std::int32_t other : {was - 1, was + 1, was + 3, -1, kMost, -kMost - 1}) {
      number = other;
      visit(proof);
    }
    number = was;
  };
  const auto leave_out_each = [&](auto& items) {
    const auto all = items;
    for (std::size_t k = 0; k < all.size(); ++k) {
      items.erase(items.begin() + static_cast<std::ptrdiff_t>(k));
      visit(proof);
      items = all;
    }
  };
  leave_out_each(proof.lemmas);
  std::ranges::for_each(proof.order, change);
  for (Proof::Lemma& lemma : proof.lemmas) {
    if (lemma.edge) {
      for (auto* number : {&lemma.edge->from, &lemma.edge->to, &lemma.edge->latency})
        change(*number);
    }
    for (auto* assumptions : {&lemma.from, &lemma.by}) {
      leave_out_each(*assumptions);
      for (auto& [node, cycle] : *assumptions) {
        for (auto* number : {&node, &cycle}) change(*number);
      }
    }
    leave_out_each(lemma.swap);
    for (auto& [early, late] : lemma.swap) {
      for (auto* number : {&early, &late}) change(*number);
    }
    leave_out_each(lemma.steps);
    for (Proof::Step& step : lemma.steps) {
      if (auto* const interval = std::get_if<Proof::Interval>(&step)) {
        for (auto* number : {&interval->resource, &interval->first, &interval->last})
          change(*number);
      } else {
        change(std::get<Index>(step));
      }
    }
  }
}

/// Whether a schedule, with a cycle for every node, shows the lemma to be false.
bool breaks(const Schedule& cycles, const Proof::Lemma& lemma) {
  if (const auto edge = lemma.edge) return cycles[edge->to] - cycles[edge->from] < edge->latency;
  if (!lemma.swap.empty()) return cycles[lemma.swap[0].early] > cycles[lemma.swap[0].late];
  return std::ranges::all_of(lemma.from, [&](auto it) { return cycles[it.node] >= it.cycle; }) &&
         std::ranges::all_of(lemma.by, [&](auto it) { return cycles[it.node] <= it.cycle; });
}

/// Every schedule, tight or not, that issues all its nodes by that cycle.
std::vector<Schedule> all_schedules(const Case& c, const Problem& problem, Cycle last) {
  std::vector<Schedule> found;
  for (Schedule cycles(c.block.instructions.size(), 1);;) {
    if (check(c.block, c.machine, cycles).valid()) found.push_back(problem.for_all_nodes(cycles));
    if (!found.empty() && std::ranges::max(found.back()) > last) found.pop_back();
    const auto open = std::ranges::find_if(cycles, [&](Cycle cycle) { return cycle < last; });
    if (open == cycles.end()) return found;
    std::fill(cycles.begin(), open, 1);
    ++*open;
  }
}

Schedule first_in_order(const std::vector<Schedule>& schedules, const std::vector<Index>& order) {
  return std::ranges::min(schedules, {}, [&](const Schedule& cycles) {
    Schedule word(order.size());
    std::ranges::transform(order, word.begin(), [&](Index i) { return cycles[i]; });
    return word;
  });
}

Proof::Lemma random_lemma(const Proof& proof, Index nodes, Index resources, std::mt19937& engine) {
  const auto between = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(engine);
  };
  Proof::Lemma lemma;
  if (between(0, 5) == 0) return {.swap = {{between(0, nodes - 1), between(0, nodes - 1)}}};
  const bool is_edge = between(0, 3) == 0;
  if (is_edge) lemma.edge = {between(0, nodes - 1), between(0, nodes - 1), between(-1, 5)};
  for (int k = is_edge ? 0 : between(1, 4); k > 0; --k)
    (between(0, 2) == 0 ? lemma.from : lemma.by).push_back({between(0, nodes - 1), between(1, 6)});
  for (int k = between(1, 5); k > 0; --k) {
    const Cycle first = is_edge ? between(-1, 2) : between(1, 5);
    if (!proof.lemmas.empty() && between(0, 3) == 0) {
      lemma.steps.emplace_back(between(0, count_of(proof.lemmas) - 1));
    } else {
      lemma.steps.emplace_back(
          Proof::Interval{between(0, resources - 1), first, first + between(0, 3)});
    }
  }
  return lemma;
}

}  // namespace

TEST_CASE("no proof makes a worse schedule optimal, or a higher bound true") {
  int worse = 0;
  for_each_proof(300, [&](const Case& c, const Result& result, const Proof& proof) {
    if (!proof.bound) return;
    const Problem problem = make_problem(c.block, c.machine);
    for_each_tight_schedule(c.block, c.machine, [&](const Schedule& cycles) {
      const Cost cost = problem.cost(problem.for_all_nodes(cycles));
      const Result claim{.status = Status::kOptimal, .cycles = cycles};
      REQUIRE(claim_fault(c.block, c.machine, proof, claim).empty() == (cost == *proof.bound));
      if (cost == *proof.bound) return;
      ++worse;
      REQUIRE(proof_fault(c.block, c.machine, {cost, proof.lemmas, proof.order}) != "");
    });
    const Result higher{.status = Status::kFeasible, .lower_bound = *result.cost * (1 + 1e-14)};
    REQUIRE(claim_fault(c.block, c.machine, proof, higher) != "");
    REQUIRE(claim_fault(c.block, c.machine, proof, {.status = Status::kInfeasible}) != "");
    REQUIRE(proof_fault(c.block, c.machine, {std::nullopt, proof.lemmas, proof.order}) != "");
  });
  CHECK(worse > 1000);
}

TEST_CASE("no proof holds for a loosened block or a wider machine that does better") {
  int better = 0;
  for_each_proof(300, [&](const Case& c, const Result& /*result*/, const Proof& proof) {
    for_each_easier_case(c, [&](const Case& easier) {
      const Cost least = least_cost(easier, make_problem(easier.block, easier.machine));
      if (least >= proof.bound.value_or(kInfiniteCost)) return;
      ++better;
      REQUIRE(proof_fault(easier.block, easier.machine, proof) != "");
    });
  });
  CHECK(better > 500);
}

TEST_CASE("no change to one step of a proof makes it show a bound that is too high") {
  int mutants = 0;
  int searches = 0;
  for_each_proof(600, [&](const Case& c, const Result& /*result*/, const Proof& proof) {
    if (!proof.bound) return;
    REQUIRE(*proof.bound == least_cost(c, make_problem(c.block, c.machine)));
    searches += proof.lemmas.back().from.size() + proof.lemmas.back().by.size() == 0 ? 1 : 0;
    for_each_mutant({*proof.bound + 1, proof.lemmas, proof.order}, [&](const Proof& mutant) {
      ++mutants;
      REQUIRE(proof_fault(c.block, c.machine, mutant) != "");
    });
  });
  CHECK(mutants > 10'000);
  CHECK(searches > 10);
}

TEST_CASE("no change to a proof with swaps makes it show a bound above its own schedule's cost") {
  int proofs = 0;
  for (unsigned seed = 0; proofs < 5; ++seed) {
    const Case c = random_unrolled_case(seed, {10, 16});
    const Result result = certify_block(c.block, c.machine, {{kNoTimeLimit, 3000}});
    if (!result.proved() || result.proof.empty() || result.proof.size() > 1500) continue;
    Proof proof = parse_proof(result.proof, c.machine);
    if (proof.order.empty()) continue;
    INFO(describe(c));
    ++proofs;
    proof.bound = proof.bound.value() + 1;  // The result's own schedule costs less.
    for_each_mutant(proof, [&](const Proof& mutant) {
      REQUIRE(proof_fault(c.block, c.machine, mutant) != "");
    });
  }
}

TEST_CASE("each random lemma that the checker accepts is true of the schedules that it is about") {
  constexpr Cycle kLastCycle = 7;
  int needed_steps = 0;
  int swaps = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Case c = (seed % 2 == 0 ? random_case : random_unrolled_case)(seed, {2, 4, 0.2});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    std::vector<Schedule> schedules =
        all_schedules(c, problem, std::min(kLastCycle, problem.horizon()));
    if (schedules.empty()) continue;
    std::mt19937 engine(seed);
    Proof proof{problem.cost(schedules[engine() % schedules.size()]) + 1};
    std::erase_if(schedules, [&](const Schedule& it) { return problem.cost(it) >= *proof.bound; });
    if (seed % 4 > 1) {  // With an order there may be swaps, and they are about one schedule.
      proof.order.assign(problem.graph.order().begin(), problem.graph.order().end());
      if (seed % 8 > 3) std::ranges::shuffle(proof.order, engine);
      schedules = {first_in_order(schedules, proof.order)};
    }
    for (int tries = 0; tries < 150; ++tries) {
      Proof longer = proof;
      Proof::Lemma& lemma = longer.lemmas.emplace_back(
          random_lemma(proof, problem.size(), problem.resource_count(), engine));
      const std::string fault = proof_fault(c.block, c.machine, longer);
      REQUIRE(fault != "");
      if (fault != kLemmasHold) continue;
      REQUIRE(std::ranges::none_of(schedules, [&](const auto& it) { return breaks(it, lemma); }));
      const std::vector<Proof::Step> steps = std::exchange(lemma.steps, {});
      if (lemma.swap.empty() && proof_fault(c.block, c.machine, longer) == kLemmasHold) continue;
      lemma.steps = steps;
      proof = longer;
      ++(lemma.swap.empty() ? needed_steps : swaps);
    }
  }
  CHECK(needed_steps > 300);
  CHECK(swaps > 100);
}

TEST_CASE("each swap that the checker accepts turns every schedule into one that is no worse") {
  int single = 0;
  int double_only = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    const Case c = (seed % 2 == 0 ? random_case : random_unrolled_case)(seed, {4, 6, 0.2});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    const std::vector<Index> order(problem.graph.order().begin(), problem.graph.order().end());
    std::vector<Schedule> schedules;
    for_each_tight_schedule(c.block, c.machine, [&](const auto& it) { schedules.push_back(it); });
    if (schedules.empty()) continue;
    const auto is_accepted = [&](const std::vector<Proof::Pair>& swap) {
      if (proof_fault(c.block, c.machine, {{}, {{.swap = swap}}, order}).starts_with("lemma 0"))
        return false;
      for (Schedule cycles : schedules) {
        const double before = check(c.block, c.machine, cycles).cost;
        for (const auto [early, late] : swap) {
          REQUIRE(std::ranges::find(order, early) < std::ranges::find(order, late));
          if (cycles[early] > cycles[late]) std::swap(cycles[early], cycles[late]);
        }
        const Verdict after = check(c.block, c.machine, cycles);
        if (!after.valid() || after.cost > before) FAIL("a swap does harm: ", after.broken_rule);
      }
      return true;
    };
    std::vector<Proof::Pair> pairs;
    for (Index k = 0; k < problem.size() * problem.size(); ++k) {
      const Proof::Pair pair{k / problem.size(), k % problem.size()};
      const bool alone = is_accepted({pair});
      single += alone ? 1 : 0;
      if (pair.early >= pair.late) continue;
      for (const Proof::Pair other : pairs)
        double_only += is_accepted({pair, other}) && !alone ? 1 : 0;
      pairs.push_back(pair);
    }
  }
  CHECK(single > 300);
  CHECK(double_only > 20);
}

TEST_CASE("a proof that would take too long is refused before any of it is checked") {
  const Machine machine{"m", 1, {{"u", 1}}, {{"c", 0}}};
  const Block block{.instructions = std::vector(2000, Instruction{"c"})};
  const Proof::Lemma long_one{.steps = std::vector<Proof::Step>(500'000, Proof::Interval{0, 1, 1})};
  CHECK(proof_fault(block, machine, {9, {long_one}}) == kTooLongToCheck);
}

}  // namespace supersched::testing
