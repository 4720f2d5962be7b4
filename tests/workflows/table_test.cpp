#include "workflows/output/table.hpp"

#include <doctest/doctest.h>

#include "workflows/output/plot_parts.hpp"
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
  CHECK(to_csv(report).starts_with(
      "table,machine,row,column,value,at_most\r\nt,m,'=me,n,3,\r\nt,m,'=me,gap,0.5,2\r\nabout,"));
  CHECK(to_json(report).find(R"("rows":[{"who":"=me","n":3,"gap":[0.5,2]}])") != std::string::npos);
}

TEST_CASE("a wide table is folded, and each part names its rows") {
  const std::string wide(70, 'w');
  const Table table{"T", {"who", "a", "b"}, {{"me", wide, wide}}};
  CHECK(to_terminal(Report{.sections = {{"m", {{"t", table}}}}})
            .ends_with("\n== m ==\n\nT\nwho  a\nme   " + wide + "\n\nwho  b\nme   " + wide + "\n"));
}

TEST_CASE("people see an amount in three digits, and programs see all of it") {
  CHECK(Cell::amount(253998685, 253998699).text == "254 M");
  CHECK(Cell::amount(253998685, 253998699).at_most == 253998699);
  CHECK(Cell::amount(346881935, 353030156).text == "347..353 M");
  CHECK(Cell::amount(187112, 6335333).text == "187 k..6.34 M");
  CHECK(Cell::amount(0, 2500).text == "0..2.50 k");
  for (const auto& [value, text] : {std::pair{0.0, "0"},
                                    {0.25, "0.25"},
                                    {999.4, "999"},
                                    {999.5, "1.00 k"},
                                    {9996, "10.0 k"},
                                    {99960, "100 k"},
                                    {999600, "1.00 M"},
                                    {1.5e12, "1.50 T"},
                                    {2e15, "2e+15"}}) {
    CHECK(Cell::amount(value).text == text);
  }
  CHECK(Cell::interval(-0.001, 0.5, 2).text == "[0.00, 0.50]");
}

TEST_CASE("people see no column of zeros, and programs see every column") {
  const Cell none = Cell::number({}, 0);
  Table table{"T", {"who", "zero", "none", "n"}, {{"a", 0, none, 0}, {"b", none, none, 2}}};
  table.focus_on_rows("b");
  const Report report{.sections = {{"m", {{"t", table}, {"u", {"U", {"who", "n"}, {{"a", 0}}}}}}}};
  CHECK(to_terminal(report).ends_with(
      "T\nwho  n\na    0\nb    2  <- focus\nZero in every row: zero.\n\nU\nAll are zero.\n"));
  CHECK(to_html(report).find(">zero<") == std::string::npos);
  CHECK(to_json(report).find(R"({"who":"a","zero":0,"none":null,"n":0})") != std::string::npos);
  CHECK(to_csv(report).find("\nt,m,a,zero,0,") != std::string::npos);
}

TEST_CASE("an axis leaves the linear scale only if most values would be pressed against 0") {
  const ValueAxis even({0, 3, 4, 9});
  CHECK(even.share(5) == 0.5);
  CHECK(even.label("x") == "x");
  const ValueAxis skewed({0, 0.1, 0.2, 0.3, 16});
  CHECK(skewed.share(4) == 0.5);
  CHECK(skewed.label("x") == "x (square-root scale)");
  CHECK(ValueAxis({0, 5e-324}).share(0) == 0);
}

}  // namespace supersched::testing
