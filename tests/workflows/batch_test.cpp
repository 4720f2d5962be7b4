#include "workflows/batch/batch.hpp"

#include <algorithm>
#include <csignal>
#include <thread>
#include <utility>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>

#include "tests/support/refusal.hpp"
#include "tests/support/scratch_folder.hpp"
#include "workflows/batch/payload.hpp"
#include "workflows/batch/shared.hpp"

namespace supersched::testing {
namespace {

using Texts = std::vector<std::string>;

/// Each task's payload, or its error.
Texts payloads_of(std::int64_t count, const BatchOptions& options, const Job& job) {
  Texts texts;
  run_batch(count, options, job, [&](const Outcome& outcome) {
    texts.emplace_back(outcome.failed() ? outcome.error : outcome.payload);
  });
  return texts;
}

template <class Condition>
void wait_until(Condition condition) {
  const Stopwatch stopwatch;
  while (!condition()) {
    if (stopwatch.seconds() > 60) throw std::runtime_error("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

/// Task k is settled by a work limit of k. The payload tells how its line came about.
const Job kSettledByWork{.run =
                             [](const Task& task) {
                               return Reply{
                                   .line = fmt::format("{{\"work\":{}}}", task.limits.work),
                                   .payload = task.saved.empty() ? "fresh" : "again",
                                   .settled = std::cmp_greater_equal(task.limits.work, task.index)};
                             },
                         .recall = [](const Task&) { return "kept"; }};

BatchOptions resuming(const ScratchFolder& folder, std::uint64_t work) {
  return {.jobs = 2, .limits = {kNoTimeLimit, work}, .output = folder.path("out"), .resume = true};
}

}  // namespace

TEST_CASE("payloads of any size and any bytes come in input order") {
  const auto payload = [](std::int64_t index) {
    return std::string(index % 1000 == 7 ? 1'000'000 : index % 50, static_cast<char>(index));
  };
  for (const int jobs : {1, 3}) {
    const Texts texts =
        payloads_of(5000, {.jobs = jobs},
                    {[&](const Task& task) { return Reply{.payload = payload(task.index)}; }});
    Texts expected;
    for (int index = 0; index < 5000; ++index) expected.push_back(payload(index));
    CHECK((texts == expected));
  }
  CHECK(payloads_of(0, {}, {}).empty());
}

TEST_CASE("values survive packing") {
  std::string bytes;
  pack(bytes, 2.5, Texts{"a", ""}, std::vector{1, 2}, std::string_view("view"));
  double number = 0;
  Texts texts;
  std::vector<int> numbers;
  std::string_view view;
  CHECK(unpack(bytes, number, texts, numbers, view).empty());
  CHECK(std::tuple(number, texts, numbers, view) ==
        std::tuple(2.5, Texts{"a", ""}, std::vector{1, 2}, "view"));
}

TEST_CASE("an exception or a dead worker costs one task") {
  const Job job{[](const Task& task) {
    if (task.index == 1) throw std::bad_alloc();
    if (task.index == 2) std::raise(SIGKILL);
    if (task.index == 4) std::raise(SIGTRAP);
    if (task.index == 5) ::_exit(3);
    return Reply{.payload = "done"};
  }};
  for (const int jobs : {1, 2}) {
    CHECK(payloads_of(7, {.jobs = jobs}, job) ==
          Texts{"done", "task 1: out of memory",
                "task 2: its worker was killed, perhaps for lack of memory", "done",
                "task 4: its worker crashed: Trace/breakpoint trap",
                "task 5: its worker quit with status 3", "done"});
  }
}

TEST_CASE("a slow task holds up no other, and theirs are saved before it ends") {
  constexpr std::int64_t kCount = 10'000;
  const ScratchFolder folder;
  const Job job{[&](const Task& task) {
    if (task.index == 3)
      wait_until([&] { return std::ranges::count(folder.read("out"), '\n') == kCount - 1; });
    return Reply{.line = "{}", .payload = fmt::format("{:500}", task.index)};
  }};
  const Texts texts = payloads_of(kCount, {.jobs = 2, .output = folder.path("out")}, job);
  REQUIRE(texts.size() == kCount);
  CHECK(texts[3] == fmt::format("{:500}", 3));
  CHECK(std::ranges::is_sorted(texts));
  const std::string saved = folder.read("out");
  CHECK(saved.find("\"index\":3,") < saved.find("\"index\":4,"));
}

TEST_CASE("spare jobs become threads") {
  const Job job{[](const Task& task) { return Reply{.payload = std::to_string(task.threads)}; }};
  CHECK(payloads_of(1, {.jobs = 4}, job) == Texts{"4"});
  CHECK(payloads_of(2, {.jobs = 4}, job) == Texts{"2", "2"});
  CHECK(payloads_of(3, {.jobs = 2}, job) == Texts{"1", "1", "1"});
}

TEST_CASE("resuming repeats nothing, and larger limits retry only what is open") {
  const ScratchFolder folder;
  CHECK(payloads_of(4, resuming(folder, 1), kSettledByWork) == Texts(4, "fresh"));
  const std::string first = folder.read("out");
  CHECK(payloads_of(4, resuming(folder, 1), kSettledByWork) == Texts(4, "kept"));
  CHECK(folder.read("out") == first);
  CHECK(payloads_of(5, resuming(folder, 2), kSettledByWork) ==
        Texts{"kept", "kept", "again", "again", "fresh"});
  CHECK(payloads_of(5, resuming(folder, 1), kSettledByWork) == Texts(5, "kept"));
  CHECK(std::ranges::count(folder.read("out"), '\n') == 5);
  CHECK(refusal_of([&] {
          payloads_of(4, resuming(folder, 1), kSettledByWork);
        }).ends_with("it has index 4, but the input is shorter"));
}

TEST_CASE("a file that is cut anywhere resumes to the same bytes") {
  const ScratchFolder folder;
  payloads_of(2, resuming(folder, 1), kSettledByWork);
  const std::string whole = folder.read("out");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    folder.write("out", whole.substr(0, length) + std::string(length % 3 == 2 ? 5 : 0, '\0'));
    payloads_of(2, resuming(folder, 1), kSettledByWork);
    CHECK(folder.read("out") == whole);
  }
}

TEST_CASE("a retry that fails leaves the saved line") {
  const ScratchFolder folder;
  payloads_of(3, resuming(folder, 1), kSettledByWork);
  const std::string first = folder.read("out");
  const Job failing{[](const Task&) -> Reply { throw std::bad_alloc(); }};
  CHECK(payloads_of(3, resuming(folder, 2), failing) == Texts{"", "", "task 2: out of memory"});
  CHECK(folder.read("out") == first);
}

TEST_CASE("on a signal the running task reports its best, and is later run afresh") {
  const ScratchFolder folder;
  const Job job{[](const Task& task) {
    if (task.index < 2) return kSettledByWork.run(task);
    ::kill(::getppid(), SIGINT);
    wait_until([&] { return task.limits.cancel->load(); });
    return Reply{.line = "{}", .payload = "best so far", .settled = false};
  }};
  BatchOptions options = resuming(folder, 9);
  options.jobs = 1;
  Texts texts;
  CHECK_THROWS_AS(run_batch(4, options, job,
                            [&](const Outcome& outcome) { texts.emplace_back(outcome.payload); }),
                  Interrupted);
  CHECK(texts == Texts{"fresh", "fresh", "best so far"});
  CHECK(payloads_of(4, options, kSettledByWork) == Texts{"kept", "kept", "fresh", "fresh"});
}

TEST_CASE("a total time goes to easy tasks first, then to the largest stakes") {
  const Shared<std::atomic<int>> turn;
  const Job job{[&](const Task& task) {
    const bool hard = task.index % 2 == 0;
    return Reply{
        .line = "{}",
        .payload = fmt::format("turn {}, share {:.0f}", (*turn)++, task.limits.seconds / 100),
        .settled = !hard || !task.saved.empty(),
        .stake = task.index == 2 ? 3.0 : 1.0};
  }};
  CHECK(payloads_of(4, {.limits = {kNoTimeLimit}, .total_seconds = 8000}, job) ==
        Texts{"turn 5, share 10", "turn 1, share 0", "turn 4, share 30", "turn 3, share 0"});
  const Job never{[](const Task&) { return Reply{.payload = "open", .settled = false}; }};
  CHECK(payloads_of(2, {.limits = {kNoTimeLimit}, .total_seconds = 8000}, never) ==
        Texts(2, "open"));
  CHECK(payloads_of(2, {.total_seconds = 0}, never) == Texts(2, "open"));
}

}  // namespace supersched::testing
