// A model is trained on the states of walks, and asked about states that are given as `partial`.
#include <algorithm>
#include <functional>

#include <doctest/doctest.h>

#include "formats/block_file.hpp"
#include "formats/machine_file.hpp"
#include "heuristics/catalog.hpp"
#include "heuristics/learned/features/features.hpp"
#include "heuristics/learned/learned_heuristics.hpp"
#include "learning/draw.hpp"
#include "learning/network_fit.hpp"
#include "tests/learning/any_case.hpp"

namespace supersched::testing {
namespace {

constexpr unsigned kWalks = 120;

/// A treegion's pins hold resources on every path that they might land on until the ends before
/// them are placed, so there not even the ready lists need agree.
Case case_to_walk(unsigned seed) {
  Case c = case_of_any_sort(seed);
  if (!c.block.nodes.empty()) c.block.partial = {};
  return c;
}

std::vector<Index> sorted_ready(const ListState& state) {
  std::vector<Index> ready(state.ready().begin(), state.ready().end());
  std::ranges::sort(ready);
  return ready;
}

/// Makes random choices, waiting among them. At each state it calls `visit` with that state, and
/// with the first state of the block that has the choices so far as its `partial`.
void walk_beside_partials(const Case& c, const Problem& problem, Draw& draw,
                          const std::function<void(const ListState&, const ListState&)>& visit) {
  for (ListState walked(problem); walked.running();) {
    Block block = c.block;
    block.partial = walked.partial();
    block.partial.cycles.resize(block.instructions.size());
    const Problem pinned = make_problem(block, c.machine);
    const ListState given(pinned);
    REQUIRE(given.now() == walked.now());
    REQUIRE(sorted_ready(given) == sorted_ready(walked));
    visit(walked, given);
    const std::span<const Index> ready = walked.ready();
    draw.below(8) == 0 ? walked.wait() : walked.issue(ready[draw.below(ready.size())]);
  }
}

std::vector<Heuristic> every_sort_of_model(Draw& draw) {
  Polynomial polynomial;
  for (std::int8_t& weight : polynomial.weights) weight = static_cast<std::int8_t>(draw.below(256));
  std::vector<Heuristic> heuristics = learned_heuristics();
  const auto network = std::make_shared<const Networks>(random_networks(draw.below(kWalks)));
  heuristics.push_back({"a polynomial", "", std::bind_front(model_chooser, polynomial)});
  heuristics.push_back({"a network", "", std::bind_front(model_chooser, network)});
  return heuristics;
}

}  // namespace

TEST_CASE("a state has the same features in a walk and as a partial schedule") {
  for (unsigned seed = 0; seed < kWalks; ++seed) {
    const Case c = case_to_walk(seed);
    INFO(seed, ": ", describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    Features of_walk(problem);
    Draw draw(seed);
    walk_beside_partials(c, problem, draw, [&](const ListState& walked, const ListState& given) {
      Features of_partial(given.problem());
      of_partial.look_at(given);
      of_walk.look_at(walked);
      std::string differing;
      for (const Index node : walked.ready()) {
        for (Index f = 0; f < count_of(feature_names()); ++f) {
          if (of_walk.value(f, node) == of_partial.value(f, node)) continue;
          differing += feature_names()[f].name + " ";
        }
      }
      REQUIRE(differing == "");
    });
  }
}

TEST_CASE("a learned heuristic makes the same choice in a walk and from a partial schedule") {
  for (unsigned seed = 0; seed < kWalks; ++seed) {
    const Case c = case_to_walk(seed);
    INFO(seed, ": ", describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    Draw draw(seed);
    for (const Heuristic& heuristic : every_sort_of_model(draw)) {
      INFO(heuristic.name);
      const Chooser in_walk = heuristic.chooser(problem);
      walk_beside_partials(c, problem, draw, [&](const ListState& walked, const ListState& given) {
        CHECK(in_walk(walked, walked.ready()) ==
              heuristic.chooser(given.problem())(given, given.ready()));
      });
    }
  }
}

TEST_CASE("on real blocks, learned ignores the order of the ready list") {
  const std::string path = SUPERSCHED_SOURCE_DIR "/instances/samples/zlib.jsonl";
  const Heuristic learned = builtin_heuristic("learned");
  const Machine machine = load_machine("realistic-4");
  Draw draw(1);
  for (const Block& block : read_blocks({&path, 1})) {
    INFO(block.name);
    const Problem problem = make_problem(block, machine);
    const Chooser choose = learned.chooser(problem);
    list_schedule(ListState(problem), [&](const ListState& state) {
      std::vector<Index> shuffled = sorted_ready(state);
      draw.shuffle(shuffled);
      const std::optional<Index> choice = choose(state, state.ready());
      if (shuffled.size() > 1) CHECK(choose(state, shuffled) == choice);
      return choice;
    });
  }
}

}  // namespace supersched::testing
