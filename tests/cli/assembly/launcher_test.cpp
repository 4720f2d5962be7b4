// `supersched cc`, with both compilers.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

constexpr std::array kCompilers{"clang-19 --target=aarch64-linux-gnu -mcpu=cortex-a55",
                                "aarch64-linux-gnu-gcc -mcpu=cortex-a55"};

constexpr std::string_view kLibrary = R"(#include "scale.h"
void scale(float* RESTRICT to, QUALIFIER float* RESTRICT from, float by, int count) {
  for (int k = 0; k < count; ++k) {
    float x = from[k];
    to[k] = ((x * by + 1) * x + 2) * x + 3;
    BARRIER;
  }
}
)";
constexpr std::string_view kHeader = R"(#ifndef RESTRICT
#define RESTRICT __restrict
#endif
#ifndef QUALIFIER
#define QUALIFIER const
#endif
#ifndef BARRIER
#define BARRIER
#endif
)";
constexpr std::string_view kMain = R"(#include <stdio.h>
void scale(float*, const float*, float, int);
int main(void) {
  for (int count = 0; count < 9; ++count) {
    float from[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, to[9] = {0};
    scale(to, from, 0.5f, count);
    for (int k = 0; k < 9; ++k) printf("%g ", to[k]);
  }
}
)";
constexpr std::string_view kPlainLoops = "-O2 -fno-tree-vectorize -fno-unroll-loops";

class CompilerBox : public Sandbox {
 public:
  CompilerBox() {
    write("scale.c", kLibrary);
    write("scale.h", kHeader);
    write("main.c", kMain);
  }

  void passes(const std::string& script) const {
    const Run result = run("set -e; " + script);
    CHECK_MESSAGE(result.status == 0, script, "\n", result.out, result.err);
  }
};

}  // namespace

TEST_CASE("cc pipelines what the source allows, and nothing else") {
  const CompilerBox box;
  for (const char* compiler : kCompilers) {
    const auto assembly = [&](std::string_view flags) {
      const Run run = box.run(fmt::format(
          "supersched cc --max-growth 400 --effort 2000 {} {} {} -S scale.c && cat scale.s",
          compiler, kPlainLoops, flags));
      REQUIRE_MESSAGE(run.err.empty(), run.err);
      return run.out;
    };
    INFO(compiler);
    // Only if a load may pass the last trip's store does the prologue's load come again before one.
    const auto loads_ahead = [&](std::string_view flags) {
      const std::string text = assembly(flags);
      return text.find("\tldr", text.find("\tldr") + 1) < text.find("\tstr");
    };
    CHECK(loads_ahead(""));
    CHECK(loads_ahead("-x c++"));
    CHECK_FALSE(loads_ahead("-DRESTRICT="));
    CHECK_FALSE(loads_ahead("-DQUALIFIER=volatile"));
    CHECK_FALSE(loads_ahead(R"('-DBARRIER=__asm__ volatile("" ::: "memory")')"));
    CHECK(assembly("") == assembly(""));
  }
}

TEST_CASE("cc keeps reserved registers, and those in which GCC's callers keep values") {
  const CompilerBox box;
  box.write("keeps.c", R"(#include <stdio.h>
#ifndef __clang__
register long counter __asm__("x15");
#endif
__attribute__((noinline)) static long mix(const long* p) {
  long sum = 0;
  for (int k = 0; k < 16; ++k) sum = sum * p[k] + p[k + 1] * p[k + 2];
  return sum;
}
int main(int argc, char** argv) {
  long p[18], a = argc * 3, b = argc * 5, c = argc * 7, d = argc * 11, e = argc * 13;
  for (int k = 0; k < 18; ++k) p[k] = k + argc;
  for (int k = 0; k < 5; ++k) a += mix(p), b ^= a, c += b, d ^= c, e += d, p[k] = e;
  printf("%ld %ld %ld %ld %ld", a, b, c, d, e);
})");
  for (const char* compiler : kCompilers) {
    box.passes(fmt::format(R"(
      for launcher in "" "supersched cc --effort 2000"; do
        $launcher {0} -O3 -ffixed-x9 -ffixed-x10 -ffixed-x15 -S keeps.c
        if grep -E '\b[wx](9|10|15)\b' keeps.s; then exit 1; fi
        sed /register/d keeps.c >plain.c && $launcher {0} -O3 -c plain.c
        aarch64-linux-gnu-gcc -static plain.o && qemu-aarch64 a.out >"out$launcher"
      done
      cmp out*)",
                           compiler));
  }
}

TEST_CASE("cc leaves dependency files, diagnostics, statuses and other stages as they are") {
  const CompilerBox box;
  box.write("warns.c", "int f(void) { int unused; return 1; }\n");
  box.write("fails.c", "int f(void) { return }\n");
  for (const char* compiler : kCompilers) {
    box.passes(fmt::format(R"(
      same() {{
        for launcher in "" "supersched cc"; do
          rm -rf o && mkdir o && status=0
          $launcher {0} -O2 "$@" >o/out 2>o/err || status=$?
          (echo $status; ls o; tail -n+1 $(ls o/* | grep -v '\.o$')) >"seen$launcher"
        done
        diff seen*
      }}
      same -c scale.c -o o/x.o -MD -Werror -g
      same -c scale.c -oo/x.o -MMD -MP -MF o/deps -MT target -fstack-usage
      same -Wall -c warns.c -o o/x.o
      same -c fails.c -o o/x.o
      same -c missing.c -o o/x.o
      same -E scale.c
      same -S scale.c -o - -O0
      same --version)",
                           compiler));
  }
  CHECK(box.run("supersched cc no-such-compiler -c scale.c").status == 2);
  CHECK(box.run("supersched cc --cpu pentium clang-19 -c scale.c").status == 2);
  CHECK(box.run("supersched cc --cpu cortex-a55 --machine none.json clang-19 -O2 -c scale.c")
            .status == 2);
  const Run other = box.run(
      "supersched cc clang-19 --target=aarch64 -mcpu=cortex-a76 -O2 -c scale.c && ls scale.o");
  CHECK(other.status == 0);
  CHECK(contains(other.err, "scale.c is not rescheduled"));
}

TEST_CASE("Make and CMake build through cc") {
  const CompilerBox box;
  box.write("Makefile", "program: main.o scale.o\n\t$(CC) -static $^ -o $@\n");
  box.write("CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.25)\nproject(p C)\nadd_executable(program main.c "
            "scale.c)\n");
  box.passes(fmt::format(R"(
    riscv64-linux-gnu-gcc {0} -static main.c scale.c && qemu-riscv64 a.out >right
    make CC="supersched cc --max-growth 400 riscv64-linux-gnu-gcc" CFLAGS="{0} -mtune=sifive-7-series"
    qemu-riscv64 program | cmp - right
    cmake -B b -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=riscv64-linux-gnu-gcc -DCMAKE_C_FLAGS="{0} -g -static" \
      "-DCMAKE_C_COMPILER_LAUNCHER=supersched;cc;--cpu;sifive-u74;--max-growth;400"
    cmake --build b && qemu-riscv64 b/program | cmp - right
    touch scale.h && cmake --build b | grep scale.c)",
                         kPlainLoops));
}

}  // namespace supersched::testing
