#include "workflows/output/table.hpp"

#include <doctest/doctest.h>

#include "workflows/output/report.hpp"
#include "workflows/output/text.hpp"

namespace supersched::testing {

TEST_CASE("a terminal table aligns text left and numbers right, by display width") {
  const Table table{
      "Title",
      {"name", "n", "x"},
      {{"\u540d\u524d", 1, Cell::range(1, 2.5, 1)}, {"longer", 100, Cell::number({}, 1)}},
      "Note."};
  CHECK(to_terminal(table) ==
        "Title\n"
        "name      n         x\n"
        "\u540d\u524d      1  1.0..2.5\n"
        "longer  100         -\n"
        "Note.\n");
}

TEST_CASE("CSV keeps text as text, and numbers whole") {
  CHECK(to_csv_line({"a,b", "say \"hi\"", "a;b", "two\nlines"}) ==
        "\"a,b\",\"say \"\"hi\"\"\",\"a;b\",two\\x0alines\r\n");
  CHECK(to_csv_line({"=1+1", "+1", "-1", "@x", " =1", "\t=1"}) ==
        "'=1+1,'+1,'-1,'@x,' =1,\\x09=1\r\n");
  CHECK(to_csv_line({-1, Cell::number(0.125, 1), Cell::number({}, 1), ""}) == "-1,0.125,,\r\n");
}

TEST_CASE("control characters and bad bytes are spelled out") {
  CHECK(printable("a\x1b[2J\u00e9") == "a\\x1b[2J\u00e9");
  CHECK(printable("\xff\xc2\x9b\xe2\x82") == "\\xff\\xc2\\x9b\\xe2\\x82");
  CHECK(escape_markup("<a b='&\"'>") == "&#60;a b=&#39;&#38;&#34;&#39;&#62;");
}

TEST_CASE("a report's cells reach CSV and JSON, with both ends of a range") {
  const Table table{"T", {"who", "n", "gap"}, {{"=me", 3, Cell::range(0.5, 2, 1)}}};
  const Report report{.command = "demo", .sections = {{"m", {{"t", table}}}}};
  CHECK(to_csv(report) ==
        "table,machine,row,column,value,at_most\r\nt,m,'=me,n,3,\r\nt,m,'=me,gap,0.5,2\r\n");
  CHECK(to_json(report).find(R"("rows":[{"who":"=me","n":3,"gap":[0.5,2]}])") != std::string::npos);
}

TEST_CASE("a wide table is folded, and each part names its rows") {
  const std::string wide(70, 'w');
  const Table table{"T", {"who", "a", "b"}, {{"me", wide, wide}}};
  CHECK(to_terminal(Report{.sections = {{"m", {{"t", table}}}}}) ==
        "\n== m ==\n\nT\nwho  a\nme   " + wide + "\n\nwho  b\nme   " + wide + "\n");
}

}  // namespace supersched::testing
