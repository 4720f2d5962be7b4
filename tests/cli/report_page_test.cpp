// The HTML reports, as Chromium lays them out.
#include <doctest/doctest.h>

#include "tests/cli/report_samples.hpp"
#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

nlohmann::json page_in_browser(const std::string& command) {
  const Sandbox sandbox;
  sandbox.write("b.jsonl", five_programs() + rival_exits(kAwkwardName, kAwkwardName, 25, 5000));
  REQUIRE(sandbox
              .run("supersched " + command +
                   " b.jsonl --machine realistic-1 --focus source-order --html page.html")
              .status == 0);
  std::filesystem::copy(SUPERSCHED_SOURCE_DIR "/tests/cli/report_page_probe.html",
                        sandbox.path("probe.html"));
  // As root, Chromium starts only without its sandbox.
  const Run browser = sandbox.run(
      "HOME=$PWD chromium $([ $EUID = 0 ] && echo --no-sandbox) --headless --disable-gpu "
      "--disable-quic --no-first-run --disable-background-networking --disable-component-update "
      "--disable-sync --user-data-dir=profile --allow-file-access-from-files "
      "--dump-dom file://$PWD/probe.html"
      R"( | sed -n 's|^<pre id="found">\(.*\)</pre>|\1|p')");
  INFO(browser.err);
  REQUIRE(browser.lines().size() == 1);
  return browser.lines().front();
}

}  // namespace

TEST_CASE("a browser draws each report's plots and schedules, with names as text") {
  for (const std::string command :
       {"compare --annealing-time 0.001", "study --heuristic dhasy source-order"}) {
    INFO(command);
    const nlohmann::json page = page_in_browser(command);
    CHECK(page.at("foreign") == 0);
    CHECK(page.at("overflows") == false);
    CHECK(page.at("captions").size() == 3);
    CHECK(page.at("plotsDrawn") == true);
    CHECK(page.at("labelsClear") == true);
    CHECK(page.at("focusStandsOut") == nlohmann::json{true, true});
    CHECK(page.at("focusRow") == "source-order");
    CHECK(page.at("saved") == page.at("figures"));
    CHECK(page.at("sideBySide") == true);
    CHECK(page.at("titles").at(1) == "optimal: cost 5.250");
    CHECK(page.at("instructions").size() == 4);
    CHECK(page.at("instructions").at(0) == "0 " + kAwkwardName);
    CHECK(page.at("worst") == kAwkwardName);
  }
}

}  // namespace supersched::testing
