#include <doctest/doctest.h>

#include "tests/cli/report_samples.hpp"
#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

using nlohmann::json;

/// The row of the first machine's table whose `key` column is `name`.
json report_row(const Run& run, const char* table, const char* key, const json& name) {
  const json report = json::parse(run.out);
  for (const json& row : report.at("machines").at(0).at("tables").at(table).at("rows")) {
    if (row.at(key) == name) return row;
  }
  FAIL("no row ", name.dump(), " in ", table);
  return {};
}

struct RivalsSandbox : Sandbox {
  RivalsSandbox() { write("b.jsonl", three_rivals()); }

  [[nodiscard]] Run report(const std::string& command, const std::string& options = "") const {
    return run("supersched " + command +
               " b.jsonl --machine realistic-1 --heuristic source-order --json " + options);
  }
};

}  // namespace

TEST_CASE_FIXTURE(RivalsSandbox, "schedule is never optimal, and takes an exit policy") {
  const std::string call = "supersched schedule b.jsonl --machine realistic-1 --json --heuristic ";
  const json line = run(call + "balance").lines().at(2);
  CHECK(line.at("status") == "feasible");
  CHECK(line.at("index") == 2);
  CHECK(line.at("cycles") == json{1, 2, 3, 8});
  CHECK_FALSE(line.contains("lower_bound"));
  CHECK(run(call + "balance --exit-policy 1").lines().at(2).at("cycles") == json{2, 3, 1, 6});
  CHECK(run(call + "annealing --seed 3 --time-limit 5").lines().at(0).at("cost") == 5.25);
  CHECK(run(call + "dhazy").status == 2);
}

TEST_CASE_FIXTURE(Sandbox, "schedule says unknown where it cannot keep the pins") {
  write("b.json", R"({"instructions": [{"class": "integer"}, {"class": "integer"}],
                      "edges": [[0, 1, 3]], "partial": {"cycles": [null, 2]}})");
  const Run result = run("supersched schedule b.json --machine ideal-2 --heuristic dhasy --json");
  CHECK(result.status == 0);
  CHECK(result.lines().at(0).at("status") == "unknown");
}

TEST_CASE_FIXTURE(Sandbox, "list names the heuristics and machines") {
  const Run result = run("supersched list");
  CHECK(contains(result.out, "\nspeculative-hedge "));
  CHECK(contains(result.out, "\nrealistic-4 "));
  CHECK(run("supersched list --json").lines().at(0).at("name") == "source-order");
}

TEST_CASE_FIXTURE(RivalsSandbox, "compare totals what each scheduler loses") {
  const Run result = report("compare");
  REQUIRE(result.status == 0);
  const json summary = report_row(result, "summary", "scheduler", "source-order");
  CHECK(summary.at("optimal") == 1);
  CHECK(summary.at("non-optimal") == 2);
  CHECK(summary.at("cycles lost") == json{625, 625});
  CHECK(summary.at("max %").at(0) == doctest::Approx(100 * 1.25 / 5.25));
  CHECK(summary.at("mean %").at(0) == doctest::Approx(100 * (1.25 / 5.25 + 0.5 / 4.5) / 3));
  CHECK(summary.at("% lost").at(0) == doctest::Approx(100 * 625.0 / (525 + 4500 + 35)));
  CHECK(summary.at("seconds") > 0);
  CHECK(report_row(result, "non_optimal", "scheduler", "source-order").at("1-5") == json{2, 2});
  CHECK(report_row(result, "non_optimal", "scheduler", "source-order").at("6-10").is_null());
  CHECK(report_row(result, "group_cycles", "group", "h").at("source-order") == json{500, 500});
  CHECK(report_row(result, "head_to_head", "scheduler", "exact").at("source-order") == 2);
  CHECK(report_row(result, "wins", "scheduler", "exact").at("all") == 2);
  CHECK(report_row(result, "losses", "scheduler", "exact").at("all") == 0);
  CHECK(report_row(result, "worst_blocks", "rank", 1).at("block") == "b");
}

TEST_CASE_FIXTURE(RivalsSandbox, "compare verifies users' schedules") {
  write("mine.jsonl", R"({"name": "c", "cycles": [2, 3, 1, 6]}
{"name": "a", "cycles": [1, 1, 1, 1]})");
  const Run result = report("compare", "--results mine=mine.jsonl");
  CHECK(result.status == 1);
  CHECK(contains(result.err, "block \"a\": the schedule from mine is not valid"));
  const json summary = report_row(result, "summary", "scheduler", "mine");
  CHECK(summary.at("invalid") == 1);
  CHECK(summary.at("missing") == 1);
  CHECK(summary.at("cycles lost") == json{2.5, 2.5});
  CHECK(summary.at("seconds").is_null());
  CHECK(report("compare", "--results mine.jsonl").status == 2);
  CHECK(report("compare", "--results exact=mine.jsonl").status == 2);
}

TEST_CASE_FIXTURE(RivalsSandbox, "compare gives a range where a saved solve has no proof") {
  const Run saved = run("supersched solve b.jsonl --machine realistic-1 --json -o saved.jsonl");
  json open = saved.lines().at(2);
  open.update({{"status", "feasible"}, {"lower_bound", 3}});
  open["saved"]["tried"] = {{"work", 7}};
  write("solved.jsonl", open.dump());
  const Run result = report("compare", "--solved solved.jsonl");
  const json summary = report_row(result, "summary", "scheduler", "source-order");
  CHECK(summary.at("optimal") == 0);
  CHECK(summary.at("undecided") == 1);
  CHECK(summary.at("cycles lost") == json{625, 630});
  CHECK(report_row(result, "non_optimal", "scheduler", "exact").at("all") == json{0, 1});
  CHECK(report_row(result, "blocks", "blocks", "not proved").at("all") == 1);
  CHECK(contains(result.out, "limit for 1 of the results: 7 steps (from --solved)."));
  CHECK(contains(result.out, "limit for 2 of the results: 10 s."));
}

TEST_CASE_FIXTURE(RivalsSandbox, "compare solves again unless a saved line's checksums match") {
  // Each is for another problem under the same names, and the first three make source order
  // optimal.
  write("m.json", R"({"name": "realistic-1", "issue_width": 1, "units": {"u": 1},
                      "classes": {"integer": "u", "branch": {"unit": "u", "occupancy": 1}}})");
  for (const std::string solve : {
           "sed 's/\\[2,3,5\\]/&,[1,2,1]/' b.jsonl | supersched solve - -m realistic-1 -o s",
           "sed 's/\\[2,3,5\\]/&,[1,2,1]/' b.jsonl | supersched solve - -m realistic-1 --json > s",
           "supersched solve b.jsonl -m realistic-1 --exit-policy 90 -o s",
           "supersched solve b.jsonl -m m.json -o s",
           "supersched schedule b.jsonl -m realistic-1 --heuristic source-order -o s",
       }) {
    REQUIRE(run("rm -f s; " + solve).status == 0);
    const Run result = report("compare", "--solved s");
    INFO(solve);
    CHECK(result.status == 0);
    CHECK(report_row(result, "summary", "scheduler", "source-order").at("non-optimal") == 2);
    CHECK(contains(result.out, "limit for each: 10 s."));
  }
  REQUIRE(run("tac b.jsonl | supersched solve - -m realistic-1 -o reversed").status == 0);
  CHECK(contains(report("compare", "--solved reversed").out,
                 "limit for each: not saved with the proof (from --solved)."));
}

TEST_CASE_FIXTURE(RivalsSandbox, "a resumed report states the limits that its results had") {
  for (const std::string command : {"compare", "study"}) {
    REQUIRE(report(command, "-t 7 -o " + command).status == 0);
    CHECK(contains(report(command, "-t 0.5 --resume -o " + command).out, "limit for each: 7 s."));
  }
}

TEST_CASE_FIXTURE(RivalsSandbox, "compare does not take one machine's optimum for another's") {
  REQUIRE(run("supersched solve b.jsonl --machine realistic-1 --output narrow.jsonl").status == 0);
  const Run result =
      run("supersched compare b.jsonl --machine realistic-4 realistic-1 --json "
          "--solved narrow.jsonl --results narrow=narrow.jsonl");
  CHECK(result.status == 0);
  CHECK(report_row(result, "summary", "scheduler", "exact").at("optimal") == 3);
  CHECK(report_row(result, "summary", "scheduler", "narrow").at("missing") == 3);
  CHECK(run("supersched compare b.jsonl --machine ideal-1 ideal-1").status == 2);
}

TEST_CASE_FIXTURE(Sandbox, "compare takes a treegion") {
  write("tree.json", R"({"nodes": [{"end": 0}, {"parent": 0, "end": 1}, {"parent": 0, "end": 2}],
      "instructions": [{"class": "branch", "exit": 0}, {"class": "branch", "exit": 1, "node": 1},
                       {"class": "branch", "exit": 1, "node": 2}]})");
  const Run result = run("supersched compare tree.json --machine ideal-1 --json");
  CHECK(report_row(result, "summary", "scheduler", "balance").at("optimal") == 1);
}

TEST_CASE_FIXTURE(RivalsSandbox, "a resumed report is the same as one that ran through") {
  for (const std::string command : {"compare", "study"}) {
    const std::string save = "--output " + command + ".jsonl";
    const Run whole = report(command, save);
    REQUIRE(whole.status == 0);
    CHECK(report(command, save + " --resume").out == whole.out);
    CHECK(report(command, save + " --resume --seed 2").status == 2);
  }
}

TEST_CASE_FIXTURE(RivalsSandbox, "study scores with the true weights") {
  write("samples.jsonl", "[90, 90]\n");
  const Run result = report("study", "--branch-samples samples.jsonl");
  REQUIRE(result.status == 0);
  // Told to favour the first exit, the solver loses on "a" and "b"; told not to, on "c".
  const double favoured = (100 * 125.0 / 525 + 100 * 500.0 / 4535) / 2;
  const json exact = report_row(result, "mean", "scheduler", "exact");
  CHECK(exact.at("perfect") == 0);
  for (const char* column : {"1 input", "30 inputs", "p=75", "p=90"}) {
    CHECK(exact.at(column) == doctest::Approx(favoured));
  }
  CHECK(exact.at("p=25") == doctest::Approx(100 * 2.5 / 4535 / 2));
  CHECK(report_row(result, "mean", "scheduler", "source-order").at("p=0") ==
        doctest::Approx(favoured));
  CHECK(report_row(result, "groups:exact", "group", "g").at("p=50") == 0);
  CHECK(report_row(result, "gold", "group", "h").at("cycles") == json{4535, 4535});
}

TEST_CASE_FIXTURE(Sandbox, "study follows its seed, whatever the number of jobs") {
  const std::string call =
      "head -n 60 $INSTANCES/samples/zlib.jsonl | supersched study - --machine realistic-1 --csv "
      "--work-limit 200 --trials 2 ";
  const Run first = run(call + "--jobs 1");
  REQUIRE(first.status == 0);
  CHECK(run(call + "--jobs 2").out == first.out);
  CHECK(run(call + "--seed 2").out != first.out);
}

TEST_CASE_FIXTURE(RivalsSandbox, "study refuses samples and policies that make no sense") {
  for (const char* samples : {"[101]", "[]", "[\"5\"]", "{}", "[0.5, 1]", ""}) {
    write("samples.jsonl", samples);
    const Run result = report("study", "--branch-samples samples.jsonl");
    CHECK(result.status == 2);
    CHECK(contains(result.err, "samples.jsonl"));
  }
  CHECK(report("study", "--policy 100").status == 2);
}

TEST_CASE_FIXTURE(RivalsSandbox, "a page is never written over blocks, or nowhere") {
  for (const std::string path : {"b.jsonl", ".", "missing/page.html"}) {
    CHECK(report("compare", "--html " + path).status == 2);
  }
  CHECK(read("b.jsonl") == three_rivals());
}

TEST_CASE_FIXTURE(RivalsSandbox, "every form of a report has a command line that makes it again") {
  write("-it's $(b).jsonl", three_rivals());
  const std::string call =
      "supersched study -m ideal-1,realistic-1 --work-limit=50 --policy 5 --policy 9 -j1 ";
  const std::string file = R"( -- '-it'\''s $(b).jsonl')";
  const Run first = run(call + "--json" + file);
  const json printed = json::parse(first.out);
  const std::string line = printed.at("command_line");
  CHECK(line == R"(supersched study './-it'\''s $(b).jsonl' --machine ideal-1 realistic-1 )"
                "--work-limit 50 --json --policy 5 9");
  CHECK(run(line).out == first.out);

  const std::string version = "supersched " + printed.at("supersched").get<std::string>();
  CHECK(run("supersched --version").out == version + '\n');
  const std::string made = "Made by " + version + ": supersched study ";
  CHECK(contains(run(call + "--html page.html --svg figures" + file).out, made));
  CHECK(contains(read("page.html"), made));
  CHECK(contains(read("figures/ideal-1.policy.svg"), made));
  CHECK(contains(run(call + "--csv" + file).out, "\nabout,,report,command_line,supersched study "));
}

TEST_CASE_FIXTURE(RivalsSandbox, "the worst blocks are not copies of one another") {
  // "wide" has other instructions. "moved" is "b" with one more edge, at the same optimum.
  json wide = json::parse(rival_exits("wide", "g", 25, 3));
  wide["instructions"][0]["class"] = "memory";
  json moved = json::parse(rival_exits("moved", "g", 50, 900));
  moved["edges"].push_back({0, 3, 0});
  write("b.jsonl", wide.dump() + '\n' + three_rivals() + moved.dump());
  const Run result = report("compare", "--worst 2");
  CHECK(report_row(result, "worst_blocks", "rank", 1).at("block") == "b");
  CHECK(report_row(result, "worst_blocks", "rank", 2).at("block") == "wide");
}

TEST_CASE_FIXTURE(RivalsSandbox, "means over programs count each once, and have intervals") {
  write("b.jsonl", five_programs() + rival_exits("never", "never", 10, 0));
  const auto loss = [](double weight) { return 100 * (2 - 0.03 * weight) / (6 - 0.03 * weight); };
  const double mean = (loss(10) + loss(20) + loss(30) + loss(40) + loss(50)) / 5;
  write("mine.jsonl", R"({"name": "10", "cycles": [2, 3, 1, 6]})");
  const Run compared = report("compare", "--results mine=mine.jsonl --focus source-order");
  const json row = report_row(compared, "programs", "scheduler", "source-order");
  CHECK(row.at("% non-optimal") == 100);
  CHECK(row.at("% lost") == doctest::Approx(mean));
  const double low = row.at("lost interval").at(0);
  const double high = row.at("lost interval").at(1);
  CHECK((loss(50) < low + 1e-9 && low < loss(40) && loss(20) < high && high < loss(10) + 1e-9));
  const json exact = report_row(compared, "programs", "scheduler", "exact");
  CHECK(exact.at("difference") == doctest::Approx(-mean));
  CHECK(exact.at("difference interval").at(0) == doctest::Approx(-high));
  CHECK(report_row(compared, "programs", "scheduler", "mine").at("% lost").is_null());

  const Run studied = report("study");
  CHECK(report_row(studied, "interval", "scheduler", "source-order").at("p=0").at(0) ==
        doctest::Approx(low));
  CHECK(report_row(studied, "difference", "scheduler", "exact").at("perfect").at(1) ==
        doctest::Approx(-low));
}

TEST_CASE_FIXTURE(RivalsSandbox, "figures go into their folder, and over nothing but figures") {
  write("m.json", R"({"name": "../m", "issue_width": 1, "units": {"u": 1},
                      "classes": {"integer": "u", "branch": "u"}})");
  const std::string call = "supersched compare b.jsonl -m m.json --heuristic source-order --svg ";
  for (int again = 0; again < 2; ++again) REQUIRE(run(call + "out/figures").status == 0);
  CHECK(run("cd out; find . -type f | sort | sed 's|^./figures/%2E%2E%2Fm.||'").out ==
        "gap-by-size.svg\nprograms.svg\nshare-solved.svg\nworst-1.svg\n");
  write("out/figures/%2E%2E%2Fm.programs.svg", "<svg>my own</svg>");
  CHECK(contains(run(call + "out/figures").err, "give --overwrite"));
  CHECK(run(call + "out/figures --overwrite").status == 0);
  for (const std::string path : {"b.jsonl", "one.svg", "-"}) CHECK(run(call + path).status == 2);
}

TEST_CASE_FIXTURE(RivalsSandbox, "show draws the block that is named") {
  const Run graph = run("supersched show b.jsonl --name b --machine realistic-1");
  CHECK(contains(graph.out, R"(3[label="3 branch 50%\ncycle 6")"));
  CHECK(contains(graph.out, "2->3 [label=5]"));
  CHECK(contains(graph.out, "1->3 [style=dashed]"));
  const Run chart = run(
      "supersched show b.jsonl --index 0 --machine realistic-1 --heuristic source-order --svg -");
  CHECK(contains(chart.out, "source-order: cost 6.500"));
  CHECK(contains(chart.out, "optimal: cost 5.250"));
  for (const std::string options : {"", "--name z", "--name a --svg a.svg"}) {
    CHECK(run("supersched show b.jsonl " + options).status == 2);
  }
}

TEST_CASE_FIXTURE(Sandbox, "names stay text in Graphviz and in CSV") {
  write("b.jsonl", rival_exits(kAwkwardName, kAwkwardName, 25, 1));
  const Run drawn = run("supersched show b.jsonl | dot -Tjson");
  REQUIRE(drawn.status == 0);
  const json graph = json::parse(drawn.out);
  CHECK(graph.at("objects").size() == 4);
  CHECK(graph.at("objects").at(0).at("_ldraw_").back().at("text") == "0 " + kAwkwardName);
  const Run csv = run("supersched compare b.jsonl --machine realistic-1 --csv");
  CHECK(contains(csv.out, "\ngroup_cycles,realistic-1,\"'=</svg>"));
}

}  // namespace supersched::testing
