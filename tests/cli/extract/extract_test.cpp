#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

using nlohmann::json;

struct IrTarget {
  std::string_view triple;
  std::string_view cpu;
};

constexpr std::array kIrTargets{
    IrTarget{"aarch64-linux-gnu", "cortex-a55"}, IrTarget{"riscv64-linux-gnu", "sifive-u74"},
    IrTarget{"armv7-linux-gnueabihf", "cortex-a8"}, IrTarget{"powerpc64le-linux-gnu", "pwr9"},
    IrTarget{"x86_64-linux-gnu", "znver3"}};

struct IrSandbox : Sandbox {
  IrSandbox() { must("cp " SUPERSCHED_SOURCE_DIR "/tests/cli/extract/* ."); }

  // NOLINTNEXTLINE(modernize-use-nodiscard): some commands only make files.
  Run must(const std::string& command) const {
    Run done = run("set -e -o pipefail\n" + command);
    REQUIRE_MESSAGE(done.status == 0, command, "\n", done.err);
    return done;
  }

  void compile(const IrTarget& target, std::string_view files) const {
    must(fmt::format("clang-19 --target={} -O3 -g -emit-llvm -c {}", target.triple, files));
  }

  /// By name.
  [[nodiscard]] std::map<std::string, json> functions(const std::string& arguments) const {
    std::map<std::string, json> named;
    for (const json& each : must("supersched extract " + arguments).lines())
      named[each["name"]] = each;
    return named;
  }
};

std::vector<json> instructions_where(const json& function, const std::string& field,
                                     const json& value) {
  std::vector<json> found;
  for (const json& block : function["blocks"]) {
    for (const json& it : block["instructions"]) {
      if (it.value(field, json()) == value) found.push_back(it);
    }
  }
  return found;
}

bool may_share_memory(const json& a, const json& b) {
  return !a.contains("alias") || !b.contains("alias") || a["alias"] == b["alias"];
}

/// Whether the block's edges lead from its first store to its last load.
bool load_follows_store(const json& function, const json& block) {
  const json& code = function["blocks"][0]["instructions"];
  std::set<int> after_store;
  int load = 0;
  for (int i = 0; i < std::ssize(code); ++i) {
    if (after_store.empty() && code[i].value("kind", "") == "store") after_store.insert(i);
    if (code[i].value("kind", "") == "load") load = i;
    for (const json& edge : block["edges"]) {
      if (edge[1] == i && after_store.contains(edge[0])) after_store.insert(i);
    }
  }
  return after_store.contains(load);
}

/// A volatile access, so that the compiler keeps each one, in order.
struct RandomAccess {
  enum Base : std::uint8_t {
    kP,
    kQ,
    kRestricted,
    kGlobal,
    kOtherGlobal,
    kLocal,
    kAnyGlobal,
    kCount
  };
  static constexpr std::array kBases{"p", "q", "r", "g", "h", "local", "(n ? g : h)"};
  static constexpr std::array kTypes{"char", "short", "int"};

  int base;
  int type;
  int index;  ///< -1 stands for a variable.
  bool stores;

  [[nodiscard]] std::string text() const {
    return fmt::format("((volatile {}*){})[{}]{};\n", kTypes.at(type), kBases.at(base),
                       index < 0 ? "i" : std::to_string(index), stores ? " = i" : "");
  }

  /// By the rules of C, for some values of the arguments.
  [[nodiscard]] bool can_overlap(const RandomAccess& other) const {
    if (type != other.type && type != 0 && other.type != 0) return false;
    if (base == other.base) {
      return index < 0 || other.index < 0 ||
             (index << type < (other.index + 1) << other.type &&
              other.index << other.type < (index + 1) << type);
    }
    const auto [first, second] = std::minmax(base, other.base);
    if (first == kRestricted || second == kRestricted || first == kLocal || second == kLocal)
      return false;
    if (first <= kQ) return true;
    return second == kAnyGlobal && RandomAccess{first, type, index, stores}.can_overlap(
                                       {first, other.type, other.index, other.stores});
  }
};

}  // namespace

TEST_CASE("a library's source and profile become the table of heuristics, on two targets") {
  const IrSandbox box;
  // Clang counts nothing in a system header.
  box.must(R"(cp /usr/include/stb/stb_{dxt,perlin}.h .
              clang-19 -fprofile-instr-generate textures.c -lm -o counting
              LLVM_PROFILE_FILE=p.profraw ./counting
              llvm-profdata-19 merge p.profraw -o p.profdata)");
  for (const IrTarget& target : std::span(kIrTargets).first(2)) {
    box.compile(target, "-fno-inline -fprofile-instr-use=p.profdata textures.c");
    const Run run = box.must(fmt::format(
        "supersched extract textures.bc --cpu {} | tee f.jsonl | "
        "supersched regions - --kind superblock -m realistic-4 | "
        "supersched compare - -m realistic-4 --work-limit 200 --heuristic dhasy critical-path",
        target.cpu));
    CHECK(contains(run.out, "dhasy"));
    std::map<std::string, json> entries;
    for (const json& function : json_lines(box.read("f.jsonl"))) {
      CHECK(function["counts"] == "profile");
      entries[function["name"]] = function["blocks"][0]["count"];
    }
    CHECK(entries["main"] == 1);
    CHECK(entries["stb_perlin_noise3_internal"] == 37 * 64 * 3);
  }
}

TEST_CASE("C and C++ are extracted for each target, before and after allocation") {
  const IrSandbox box;
  for (const IrTarget& target : kIrTargets) {
    box.compile(target, "cases.c exceptions.cc");
    for (const std::string_view stage : {"pre", "post"}) {
      INFO(target.triple, " ", stage);
      const std::string arguments =
          fmt::format("cases.bc exceptions.bc --cpu {} --stage {}", target.cpu, stage);
      std::map<std::string, json> functions = box.functions(arguments + " | tee f.jsonl");
      CHECK(functions["dot"]["counts"] == "estimate");
      CHECK(functions["dot"]["group"] == "cases");
      CHECK(functions["dot"]["files"].contains("float"));
      CHECK(contains(functions["dot"].dump(), "\"%") == (stage == "pre"));
      CHECK(instructions_where(functions["quotients"], "kind", "fmul").size() == 1);
      CHECK(instructions_where(functions["quotients"], "kind", "fdiv").at(0)["latency"] > 10);
      const std::vector<json> sharing =
          instructions_where(functions["shared_slot"], "volatile", true);
      CHECK(may_share_memory(sharing.at(0), sharing.at(1)));
      // The call that may throw ends the first block.
      const json& entry = functions["catches"]["blocks"][0];
      CHECK(entry["successors"].size() == 2);
      CHECK(entry["instructions"].back()["kind"] == "call");

      std::map<std::string, json> blocks;
      for (const json& block :
           box.must("supersched regions f.jsonl --kind basic-block -m realistic-4").lines()) {
        blocks[block["name"]] = block;
      }
      const auto is_ordered = [&](const std::string& name) {
        return load_follows_store(functions[name], blocks[name + ":bb0"]);
      };
      for (const std::string name :
           {"may_overlap", "through_bytes", "volatiles", "released", "compiler_fence"}) {
        CHECK_MESSAGE(is_ordered(name), name);
      }
      for (const std::string name :
           {"other_type", "restricted", "other_offset", "other_global", "constant_table"}) {
        // After allocation the load may overwrite a register that the store reads.
        if (stage == "pre") CHECK_MESSAGE(!is_ordered(name), name);
        const json load = instructions_where(functions[name], "kind", "load").back();
        const json store = instructions_where(functions[name], "kind", "store").back();
        CHECK_MESSAGE((load.value("alias", "") == "constant" || !may_share_memory(load, store)),
                      name);
      }

      box.must(fmt::format(R"(
          supersched extract {} --machine-output cpu.json --overwrite > own.jsonl
          for kind in superblock dominator-path; do
            supersched regions own.jsonl --kind $kind -m cpu.json | supersched solve - -m cpu.json --work-limit 100
          done)",
                           arguments));
      CHECK(json::parse(box.read("cpu.json"))["name"] == target.cpu);
    }
    box.must("supersched regions own.jsonl -m cpu.json --report --work-limit 10");
  }
}

TEST_CASE("latencies and bypasses are those of the CPU's model") {
  const IrSandbox box;
  box.write("f.c", "int f(int a, int b, int c) { return ((a + b) ^ c) / b; }");
  box.compile(kIrTargets[0], "f.c");
  const auto instruction = [&](const std::string& cpu, const std::string& op) {
    return instructions_where(box.functions("f.bc --cpu " + cpu)["f"], "op", op).at(0);
  };
  const json add = instruction("cortex-a55", "addwrr");
  CHECK(add["latency"] == 3);
  CHECK(add["forwarded"] == 1);
  CHECK(instruction("cortex-a57", "addwrr")["latency"] == 1);
  const json divide = instruction("Cortex-A55", "sdivwr");
  CHECK(divide["class"] == "complex");
  CHECK(divide["kind"] == "div");
  CHECK(divide["latency"] == 8);
  CHECK(divide["occupancy"] == 8);
}

TEST_CASE("no two accesses that can overlap have different alias tags") {
  constexpr int kFunctions = 60;
  std::mt19937 engine(1);
  const auto below = [&](int count) { return static_cast<int>(engine() % count); };
  std::vector<std::vector<RandomAccess>> programs(kFunctions);
  std::string source = "extern int g[99], h[99];\n";
  for (int f = 0; f < kFunctions; ++f) {
    source += fmt::format(
        "void f{}(int* p, int* q, int* restrict r, long i, int n) {{ int local[99];\n", f);
    for (int k = 2 + below(10); k > 0; --k) {
      programs[f].push_back({below(RandomAccess::kCount), below(3), below(4) - 1, below(2) == 0});
      source += programs[f].back().text();
    }
    source += "}\n";
  }
  const IrSandbox box;
  box.write("random.c", source);
  for (const IrTarget& target : std::span(kIrTargets).first(4)) {
    box.compile(target, "-w -fno-stack-protector random.c");
    std::map<std::string, json> functions = box.functions("random.bc");
    int apart = 0;
    int told_apart = 0;
    for (int f = 0; f < kFunctions; ++f) {
      INFO(target.triple, " f", f);
      const std::vector<json> accesses =
          instructions_where(functions[fmt::format("f{}", f)], "volatile", true);
      REQUIRE(accesses.size() == programs[f].size());
      for (std::size_t a = 0; a < accesses.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
          const bool can_overlap = programs[f][a].can_overlap(programs[f][b]);
          if (can_overlap) CHECK(may_share_memory(accesses[a], accesses[b]));
          apart += can_overlap ? 0 : 1;
          told_apart += may_share_memory(accesses[a], accesses[b]) ? 0 : 1;
        }
      }
    }
    CHECK(told_apart > apart / 2);
  }
}

TEST_CASE("extract names what is wrong with a file, and goes on with the others") {
  const IrSandbox box;
  box.compile(kIrTargets[0], "cases.c");
  const std::string header = "target triple = \"aarch64-linux-gnu\"\n";
  box.write("good.ll", "\xEF\xBB\xBF" + header + "define void @good() {\r\n ret void\r\n}");
  box.write("invalid.ll", header + "define i32 @f() {\n %a = add i32 %a, 1\n ret i32 %a\n}");
  box.write("foreign.ll",
            header + "define void @f() {\n call void @llvm.x86.sse2.pause()\n ret void\n}");
  box.write("nowhere.ll", "define void @f() {\n ret void\n}");
  box.must("head -c 3000 cases.bc > cut.bc; : > empty.ll; clang-19 -c cases.c");
  const std::map<std::string, std::string> causes{
      {"llvm22.bc", "it is bitcode from LLVM 22, which is newer"},
      {"cases.c", "It is not LLVM IR"},
      {"cases.o", "it is binary"},
      {"cut.bc", "its bitcode is damaged"},
      {"empty.ll", "it is empty"},
      {"invalid.ll", "its IR is invalid"},
      {"foreign.ll", "LLVM cannot compile it: Cannot select"},
      {"nowhere.ll", "it has no target triple"}};
  for (const auto& [file, cause] : causes) {
    const Run run = box.run("supersched extract " + file + " good.ll");
    INFO(run.err);
    CHECK(run.status == 1);
    CHECK(contains(run.err, cause));
    CHECK(std::ranges::count(run.err, '\n') == 1);
    CHECK(run.lines().at(0)["name"] == "good");
  }
  CHECK(contains(box.run("supersched extract good.ll --cpu pwr9").err, "no CPU \"pwr9\""));
  CHECK(contains(box.run("supersched extract nowhere.ll --cpu pwr9").out, "blr8"));
  CHECK(box.run("supersched extract missing.bc").status == 2);
}

TEST_CASE("extract replaces only a machine that it could have written") {
  const IrSandbox box;
  box.compile(kIrTargets[0], "exceptions.cc");
  for (const std::string cpu : {"cortex-a55", "neoverse-n1", "cortex-a53"}) {
    box.must("supersched extract exceptions.bc --machine-output cpu.json --cpu " + cpu);
    CHECK(json::parse(box.read("cpu.json")).value("in_order", false) == (cpu != "neoverse-n1"));
  }
  CHECK(box.run("supersched extract exceptions.bc --machine-output exceptions.bc --overwrite")
            .status == 2);
  CHECK(box.run("supersched extract exceptions.bc --machine-output cases.c").status == 2);
}

}  // namespace supersched::testing
