#include <fstream>
#include <iterator>

#include <doctest/doctest.h>

#include "formats/block_file.hpp"
#include "formats/machine_file.hpp"
#include "formats/model_file.hpp"
#include "heuristics/catalog.hpp"
#include "heuristics/learned/features/features.hpp"
#include "heuristics/learned/network/glance.hpp"
#include "heuristics/learned/network/retries.hpp"
#include "learning/draw.hpp"
#include "learning/genitor.hpp"
#include "learning/network_fit.hpp"
#include "models/checker.hpp"
#include "models/pipeline_order.hpp"
#include "tests/learning/any_case.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/refusal.hpp"

namespace supersched::testing {
namespace {

/// One input of the glance marks the one optimal option of three.
Inputs marked_decision(Index optimal, Draw& draw) {
  Inputs inputs{.options = 3, .shared = {}, .own = {}};
  for (Index c = 0; c < inputs.options; ++c) {
    inputs.own.back()[c] = c == optimal ? 1 : 0;
    inputs.own.front()[c] = static_cast<float>(draw.share());
  }
  return inputs;
}

std::string model_refusal(const std::string& fields) {
  const std::string text = R"({"format": "supersched-heuristic", )" + fields + "}";
  return refusal_of([&] { parse_model({.text = text}); });
}

double cost_under(const std::string& heuristic, const Problem& problem) {
  const std::optional<Schedule> schedule = run_heuristic(find_heuristic(heuristic), problem);
  return schedule ? problem.in_cycles(problem.cost(*schedule)) : kNever;
}

}  // namespace

TEST_CASE("GENITOR climbs to a planted string, the same way for the same seed") {
  const auto distance = [](const Polynomial& p) {
    return std::abs(p.weights[0] - 100) + std::abs(p.weights[23] + 77) + std::abs(p.weights[9]);
  };
  const GenitorOptions options{.population = 50, .generations = 1500};
  const Evolution evolution = evolve(options, distance);
  CHECK(evolution.population.size() == 50);
  CHECK(evolution.best_at_start > 20);
  CHECK(evolution.population.front().cost < 6);
  CHECK(evolve(options, distance).population.back().polynomial ==
        evolution.population.back().polynomial);
}

TEST_CASE("a polynomial orders by its weighted terms, and those on absent rules change nothing") {
  constexpr std::string_view kBlock = R"({"instructions": [
      {"class": "integer"}, {"class": "integer"}, {"class": "integer"}, {"class": "integer"}],
      "edges": [[1, 3, 1]]})";
  const Problem problem = make_problem(parse_block({.text = kBlock}), load_machine("ideal-1"));
  const auto first_choice = [&](Index term, int weight) {
    Polynomial polynomial;
    polynomial.weights[term - 1] = static_cast<std::int8_t>(weight);
    const ListState state(problem);
    return TermValues(problem).chooser(polynomial)(state, state.ready());
  };
  CHECK(first_choice(4, 1) == 2);
  for (const Index term : {1, 2, 3, 12, 16}) CHECK(first_choice(term, 127) == 1);
  CHECK(first_choice(22, -128) == 1);
  for (const Index term : {9, 10, 11, 13, 14, 15, 18, 19, 20, 23, 24}) {
    CHECK(first_choice(term, 127) == 0);
    CHECK(first_choice(term, -128) == 0);
  }
}

TEST_CASE("a polynomial's terms on restricted edges and on fields each choose as they say") {
  const Machine machine = parse_machine({.text = R"({"issue_width": 4,
      "units": {"a": 1, "b": 1, "c": 1, "d": 1, "e": 1, "plain": 4},
      "classes": {"p": "plain", "ab": {"options": [{"a": 1}, {"b": 1}]},
                  "cde": {"options": [{"c": 1}, {"d": 1}, {"e": 1}]}}})"});
  const auto choice = [&](std::string_view block, Index term) {
    const Problem problem = make_problem(parse_block({.text = block}), machine);
    Polynomial polynomial;
    polynomial.weights[term - 1] = 1;
    const ListState state(problem);
    return TermValues(problem).chooser(polynomial)(state, state.ready());
  };
  const std::string eight = R"({"instructions": [{"class": "p"}, {"class": "p"}, {"class": "p"},
      {"class": "p"}, {"class": "p"}, {"class": "p"}, {"class": "p"}, {"class": "p"}], )";
  const std::string sources = eight + R"("edges": [[1, 5, 1, 1], [1, 6, 1, 1], [1, 7, 1, 1],
      [2, 5, 5, 6], [2, 6, 5, 6], [3, 5, 7, 7], [4, 5, 0, 4]]})";
  const std::string targets = eight + R"("edges": [[5, 1, 1, 1], [6, 1, 1, 1], [7, 1, 1, 1],
      [5, 2, 5, 6], [6, 2, 5, 6], [5, 3, 7, 7], [5, 4, 0, 4]],
      "partial": {"from": 9, "cycles": [null, null, null, null, null, 1, 1, 1]}})";
  for (const auto [term, twin, best] :
       {std::array{13, 18, 1}, {14, 19, 2}, {15, 20, 3}, {23, 24, 4}}) {
    CHECK(choice(sources, term) == best);
    CHECK(choice(targets, twin) == best);
  }
  constexpr std::string_view kFields = R"({"instructions": [
      {"class": "p"}, {"class": "ab"}, {"class": "cde"}, {"class": "ab"}],
      "partial": {"from": 2, "cycles": [null, null, null, 1]}})";
  CHECK(choice(kFields, 9) == 1);
  CHECK(choice(kFields, 10) == 2);
  CHECK(choice(kFields, 11) == 2);
}

TEST_CASE("fitting teaches the network what its own scoring then finds") {
  Draw draw(1);
  std::deque<Example> examples;
  for (int d = 0; d < 60; ++d) examples.push_back({marked_decision(d % 3, draw), 1U << (d % 3)});
  Networks networks = random_networks(1);
  fit(networks, examples, {.epochs = 20, .rate = 0.01F});
  for (int d = 0; d < 30; ++d) {
    const Inputs inputs = marked_decision(d % 3, draw);
    for (const Scores& scores : {score_options(networks.close, inputs.all()),
                                 score_options(networks.glance.value(), inputs.of_glance())}) {
      for (Index c = 0; c < inputs.options; ++c) CHECK((scores[c] > 0) == (c == d % 3));
    }
  }
}

TEST_CASE("each kind of model is read back as it was written") {
  const Polynomial polynomial{{-128, 127, 5}};
  DecisionTree tree = russell_superblock_tree();
  tree.branches[0] = {.test = {feature_named("mean_ilp"), 1.1F, 2.7F},
                      .branches = {{true}, {false}, {true}}};
  for (const LearnedModel& model :
       {LearnedModel(polynomial), LearnedModel(std::make_shared<const DecisionTree>(tree)),
        LearnedModel(std::make_shared<const Networks>(random_networks(3))),
        LearnedModel(std::make_shared<const Networks>(Networks{Network(kRelaxationInputs), {}}))}) {
    const std::string text = model_to_json(model, "a test");
    const LearnedModel read = parse_model({.text = text});
    CHECK(model_to_json(read, "a test") == text);
    if (const auto* found = std::get_if<SharedTree>(&read)) CHECK(**found == tree);
    if (const auto* found = std::get_if<Polynomial>(&read)) CHECK(*found == polynomial);
  }
}

TEST_CASE("a bad heuristic file is refused with its cause") {
  CHECK(refusal_of([] { parse_model({.text = R"({"instructions": []})"}); }) ==
        "it is not a heuristic that train or tune wrote");
  CHECK(model_refusal(R"("version": 2, "forest": [])").starts_with(R"("version" must be 1)"));
  CHECK(model_refusal(R"("version": 1)").starts_with("a heuristic has exactly one of"));
  CHECK(model_refusal(R"("polynomial": {"height": 128})")
            .starts_with(R"("height" must be from -128)"));
  CHECK(model_refusal(R"("tree": {"feature": "luck"})") == "no feature is called 'luck'");
  CHECK(model_refusal(R"("network": {"inputs": 1, "own": [1]})").starts_with(R"("own" must hold)"));
  CHECK(model_refusal(R"("network": {"inputs": 3})").starts_with(R"("inputs" must be 1 or 2)"));
  CHECK(model_refusal(R"("network": {"inputs": 1, "glance": {}})")
            .starts_with(R"("inputs" must be 2)"));
  CHECK(model_refusal(R"("network": {"inputs": 2, "retries": -1})")
            .starts_with(R"("retries" must be from 0 to 100)"));
  CHECK(model_refusal(R"("network": {"inputs": 2})").find("glance") != std::string::npos);
}

TEST_CASE("any networks give valid schedules, on trees and pipelines too, and retries only gain") {
  int gains = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    const Case c = case_of_any_sort(seed);
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    const auto networks = std::make_shared<const Networks>(random_networks(seed));
    const std::optional<Schedule> first = run_chooser(problem, network_chooser(networks));
    const std::optional<Schedule> schedule = schedule_with_retries(problem, networks);
    CHECK((schedule || problem.has(Rule::kPins)));
    REQUIRE(schedule.has_value() == first.has_value());
    if (!schedule) continue;
    CHECK((*schedule == *first || problem.cost(*schedule) < problem.cost(*first)));
    gains += *schedule == *first ? 0 : 1;
    const std::vector<Index> order =
        problem.pipeline ? pipeline_order(problem, *schedule).value_or(std::vector<Index>{})
                         : std::vector<Index>{};
    CHECK(check(c.block, c.machine, std::span(*schedule).first(problem.instruction_count), order)
              .broken_rule == "");
  }
  CHECK(gains > 10);
}

TEST_CASE("on real blocks, learned's retries gain, and a file can switch them off") {
  const std::string path = SUPERSCHED_SOURCE_DIR "/instances/samples/zlib.jsonl";
  std::ifstream file(SUPERSCHED_SOURCE_DIR "/heuristics/learned/learned.json");
  std::string text(std::istreambuf_iterator<char>(file), {});
  text.insert(text.find(R"("inputs")"), R"("retries": 0, )");
  const LearnedModel model = parse_model({.text = text});
  CHECK(std::get<SharedNetworks>(parse_model({.text = model_to_json(model, "")}))->retries == 0);
  const Heuristic once = model_heuristic("once", "", model);
  const Heuristic& learned = builtin_heuristic("learned");
  const Machine machine = load_machine("realistic-2");
  Cost gain = 0;
  for (const Block& block : read_blocks({&path, 1})) {
    const Problem problem = make_problem(block, machine);
    const Schedule first = run_chooser(problem, learned.chooser(problem)).value();
    CHECK(run_heuristic(once, problem) == first);
    gain += problem.cost(first) - problem.cost(run_heuristic(learned, problem).value());
  }
  CHECK(gain > 0);
}

TEST_CASE("rehearsals show what the exits cost each other") {
  // The load is best begun at once, but that delays the first exit.
  constexpr std::string_view kBlock = R"({"instructions": [
      {"class": "integer"}, {"class": "branch", "exit": 0.1}, {"class": "memory", "latency": 4},
      {"class": "branch", "exit": 0.9}], "edges": [[0, 1], [2, 3]]})";
  const Problem problem = make_problem(parse_block({.text = kBlock}), load_machine("realistic-1"));
  const ListState state(problem);
  Shortlist shortlist(0);
  shortlist.add(2);
  OpenExits exits(problem);
  exits.watch(state);
  exits.count(state);
  CHECK_FALSE(Glance(state, exits, shortlist).flawless_option());
  const auto cycles = [](const Rehearsal& it) {
    CHECK(it.is_whole);
    return std::array{it.exits[0][0], it.exits[1][0], it.exits[0][1], it.exits[1][1]};
  };
  CHECK(cycles(rehearse_from(exits, 0)) == std::array<float, 4>{1, 6, 2, 4});
  CHECK(cycles(rehearse_from(exits, 1)) == std::array<float, 4>{2, 5, 2, 4});
  CHECK(cycles(rehearse_for(exits, {1, 9})) == std::array<float, 4>{1, 6, 2, 4});
  CHECK(cycles(rehearse_for(exits, {2, 5})) == std::array<float, 4>{2, 5, 2, 4});
}

TEST_CASE("learned chooses by the state alone, whatever it was asked before") {
  const Heuristic learned = find_heuristic("learned");
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Case c = case_of_any_sort(seed);
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    std::vector<ListState> states;
    for (ListState state(problem); state.running(); state.issue(state.ready().front()))
      states.push_back(state);
    Draw(seed).shuffle(states);
    const Chooser used = learned.chooser(problem);
    for (const ListState& state : states) {
      CHECK(used(state, state.ready()) == learned.chooser(problem)(state, state.ready()));
    }
  }
}

TEST_CASE("learned misses half as often as DHASY on machines and blocks unlike any that it saw") {
  int dhasy = 0;
  int learned = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Case c = random_case(seed, {.fewest = 5, .most = 7});
    const Problem problem = make_problem(c.block, c.machine);
    const double optimum = brute_force_optimum(c.block, c.machine).value_or(0);
    dhasy += static_cast<int>(cost_under("dhasy", problem) > optimum);
    learned += static_cast<int>(cost_under("learned", problem) > optimum);
  }
  CHECK(2 * learned < dhasy);
}

TEST_CASE("learned waits rather than let a divide block a more urgent instruction") {
  constexpr std::string_view kBlock = R"({"instructions": [
      {"class": "memory", "latency": 2}, {"class": "integer", "latency": 2},
      {"class": "complex", "latency": 20, "occupancy": 19}, {"class": "branch", "exit": 0.9},
      {"class": "branch", "exit": 0.1}], "edges": [[0, 1], [1, 3], [2, 4]]})";
  const Problem problem = make_problem(parse_block({.text = kBlock}), load_machine("realistic-2"));
  CHECK(cost_under("dhasy", problem) == doctest::Approx(22.1));
  CHECK(cost_under("learned", problem) == doctest::Approx(6.9));
}

}  // namespace supersched::testing
