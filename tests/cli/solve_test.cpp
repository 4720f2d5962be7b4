#include <doctest/doctest.h>

#include "run.hpp"

namespace supersched::testing {

TEST_CASE("solve draws a lone block's schedule") {
  const Run run = Sandbox().run("supersched solve $INSTANCES/samples/example.json -m realistic-4");
  CHECK(run.status == 0);
  CHECK(run.err == "");
  CHECK(contains(run.out, "cycle  integer   complex  memory  branch\n"));
  CHECK(contains(run.out, "7                3 divw           4 blr 70%\n"));
  CHECK(contains(run.out, "cost 6.7, lower bound 6.7, optimal"));
}

}  // namespace supersched::testing
