#include "formats/record_reader.hpp"

#include <random>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>

#include "formats/file.hpp"
#include "formats/input_limits.hpp"
#include "formats/spool.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch_folder.hpp"

namespace supersched::testing {
namespace {

std::string shown(const Record& record) {
  return fmt::format("{}{}:{}|", record.format == Format::kUnreadable ? "!" : "", record.line,
                     record.text);
}

/// "line:text|" for each record.
std::string records_at(const std::string& path, TopArray arrays = TopArray::kListOfRecords) {
  std::string all;
  for_each_record(
      {&path, 1}, [&](const Record& record) { all += shown(record); }, arrays);
  return all;
}

/// The same when the text trickles in through a pipe.
std::string records_byte_by_byte(std::string_view text) {
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  const File out(ends[0], "pipe");
  File in(ends[1], "pipe");
  const std::string path = fmt::format("/proc/self/fd/{}", ends[0]);
  RecordReader reader({&path, 1});
  std::string all;
  for (const char& c : text) {
    in.write({&c, 1});
    while (const auto record = reader.next(false)) all += shown(*record);
  }
  in = File();
  while (const auto record = reader.next()) all += shown(*record);
  return all;
}

std::string records_in(std::string_view text) {
  const std::string whole = records_at(ScratchFolder().write("f.jsonl", text));
  CHECK(records_byte_by_byte(text) == whole);
  return whole;
}

}  // namespace

TEST_CASE("records are found however they are laid out") {
  CHECK(records_in("") == "");
  CHECK(records_in("{1}\n{2}\n{3}") == "1:{1}|2:{2}|3:{3}|");
  CHECK(records_in("\xef\xbb\xbf{1}\r\n{2}\r\n{3}\r\n\r\n  {4}\r\n") == "1:{1}|2:{2}|3:{3}|5:{4}|");
  CHECK(records_in("{1}\n{2}{3}\n{4} {5}\n{6}\n") == "1:{1}|2:{2}|2:{3}|3:{4}|3:{5}|4:{6}|");
  CHECK(records_in("[\n {1},\n {2}\n]\n[{3}]") == "2:{1}|3:{2}|5:{3}|");
  CHECK(records_in("{1}\n{\"a\": [\n{2},\n{3}\n]}\n{4}") ==
        "1:{1}|2:{\"a\": [\n{2},\n{3}\n]}|6:{4}|");
  CHECK(records_in("{1}\n{\"}{\\\"\"}\n{2}") == "1:{1}|2:{\"}{\\\"\"}|3:{2}|");
  CHECK(records_in("digraph {a}\n/* } */ digraph {\"}\"} // end") ==
        "1:digraph {a}|2:/* } */ digraph {\"}\"}|");
  CHECK(records_at(ScratchFolder().write("f", "[1]\n[2]\n"), TopArray::kRecord) == "1:[1]|2:[2]|");
}

TEST_CASE("a line that is cut anywhere costs only itself") {
  const std::string line = R"({"a": [{"b": "c\"d"}, {"e": 1}], "f": [[1, 2]]})";
  for (std::size_t length = 1; length < line.size(); ++length) {
    const std::string cut = line.substr(0, length);
    CHECK(records_in(fmt::format("{0}\n{1}\n{0}\n{1}\n{1}", cut, line)) ==
          fmt::format("1:{0}|2:{1}|3:{0}|4:{1}|5:{1}|", cut, line));
  }
  CHECK(records_in("{1}\nwords\nmore\n{2}") == "1:{1}|2:words|3:more|4:{2}|");
  CHECK(records_in("[\n  {\"a\n  },\n  {2}\n]") == "2:{\"a\n  },|4:{2}|");
}

TEST_CASE("a file that cannot be read to its end says why") {
  CHECK(records_in("[{1},") == "1:{1}|!1:broken JSON: the file ends before its array is closed|");
  const ScratchFolder folder;
  CHECK(records_at(folder.write("a", "\xff\xfe{")) == "!1:the file is UTF-16; save it as UTF-8|");
  CHECK(records_at(folder.write("b", "\x1f\x8b\x08")) == "!1:the compressed file is cut short|");
  const std::string huge(limits::kRecordBytes + (1 << 20), 'x');
  CHECK(records_at(folder.write("c", "{\"" + huge + "\"}\n{2}")) ==
        "!1:the record is over the limit of 32 MiB|2:{2}|");
}

TEST_CASE("a folder stands for its input files, in order of path") {
  const ScratchFolder folder;
  for (const char* name : {"b.JSON", "a/z.jsonl", "notes.txt", ".git/x.json", "._b.json"}) {
    folder.write(name, fmt::format("{{{}}}", name));
  }
  CHECK(records_at(folder.path("")) == "1:{a/z.jsonl}|1:{b.JSON}|");
  CHECK(
      refusal_of([&] { records_at(folder.path("none")); }).ends_with("No such file or directory"));
}

TEST_CASE("a spool gives back what it was given, from memory or from its file") {
  std::mt19937 random(1);
  Spool spool;
  std::string all;
  std::vector<Extent> extents;
  for (char c = 'a'; c <= 'z'; ++c) {
    const std::string bytes(random() % 500'000, c);
    extents.push_back(spool.append(bytes));
    all += bytes;
  }
  extents.push_back({0, all.size()});
  for (const Extent extent : extents)
    CHECK((spool.read(extent) == all.substr(extent.offset, extent.size)));
}

}  // namespace supersched::testing
