#include <fmt/format.h>

#include "workflows/output/report.hpp"
#include "workflows/output/text.hpp"

namespace supersched {
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2330; background: #fff;
       max-width: 1280px; margin: 0 auto; padding: 1em 1.5em 4em; overflow-wrap: anywhere; }
h2 { border-bottom: 2px solid #1c2330; margin-top: 1.8em; }
h3, figcaption { font-size: 1em; font-weight: 600; margin: 1.6em 0 .4em; }
nav a { margin-right: 1em; color: #0b5cad; }
p { max-width: 52em; }
p.note { color: #525c6b; font-size: .9em; margin: .4em 0; }
.scroll { overflow: auto; max-height: 48em; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .92em; }
th, td { padding: .2em .7em; text-align: left; white-space: nowrap; }
thead th { border-bottom: 1px solid #1c2330; position: sticky; top: 0; background: #fff; }
tbody th { font-weight: normal; }
tbody tr:nth-child(even) { background: #f2f4f7; }
.number { text-align: right; }
.plots { display: flex; flex-wrap: wrap; gap: 0 2em; }
figure { margin: 0; flex: 0 1 620px; }
figure svg { width: 100%; height: auto; }
svg:has(.series:hover) .series:not(:hover) { opacity: .15; }
details { margin: .5em 0; }
summary { cursor: pointer; }
</style>
)";

std::string html_note(const std::string& note) {
  return note.empty() ? "" : fmt::format("<p class=\"note\">{}</p>\n", escape_markup(note));
}

std::string html_table(const ReportTable& entry) {
  const Table& table = entry.table;
  std::vector<std::string_view> align;
  std::string out =
      fmt::format("<h3>{}</h3>\n<div class=\"scroll\"><table data-id=\"{}\">\n<thead><tr>",
                  escape_markup(table.title), escape_markup(entry.id));
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    align.emplace_back(table.numeric(c) ? " class=\"number\"" : "");
    out += fmt::format("<th{}>{}</th>", align[c], escape_markup(table.columns[c]));
  }
  out += "</tr></thead>\n<tbody>\n";
  for (const std::vector<Cell>& row : table.rows) {
    out += "<tr>";
    for (std::size_t c = 0; c < row.size(); ++c) {
      out += fmt::format("<{0}{1}>{2}</{0}>", c == 0 ? "th" : "td", align[c],
                         escape_markup(row[c].text));
    }
    out += "</tr>\n";
  }
  return out + "</tbody></table></div>\n" + html_note(table.note);
}

std::string html_plots(const std::vector<Figure>& plots) {
  std::string out = "<div class=\"plots\">\n";
  for (const Figure& plot : plots) {
    out += fmt::format("<figure><figcaption>{}</figcaption>\n{}</figure>\n",
                       escape_markup(plot.caption), plot.svg);
  }
  return out + "</div>\n";
}

std::string html_schedules(const std::vector<Figure>& schedules) {
  std::string out = schedules.empty() ? "" : "<h3>The worst blocks' schedules</h3>\n";
  for (const Figure& figure : schedules) {
    out += fmt::format(
        "<details{}><summary>{}</summary>\n<div class=\"scroll\">{}</div></details>\n",
        &figure == &schedules.front() ? " open" : "", escape_markup(figure.caption), figure.svg);
  }
  return out;
}

/// The plots follow the first table, which is the summary.
std::string html_section(const ReportSection& section, std::size_t number) {
  std::string out =
      fmt::format("<section id=\"m{}\">\n<h2>{}</h2>\n", number, escape_markup(section.machine));
  for (const ReportTable& entry : section.tables) {
    out += html_table(entry);
    if (&entry == &section.tables.front()) out += html_plots(section.plots);
  }
  return out + html_schedules(section.schedules) + "</section>\n";
}

}  // namespace

std::string to_html(const Report& report) {
  std::string links;
  std::string sections;
  for (std::size_t s = 0; s < report.sections.size(); ++s) {
    links += fmt::format("<a href=\"#m{}\">{}</a> ", s, escape_markup(report.sections[s].machine));
    sections += html_section(report.sections[s], s);
  }
  return fmt::format(
      "{0}<title>{1}</title>\n</head>\n<body>\n<h1>{1}</h1>\n<p>{2}</p>\n<nav>{3}</nav>\n{4}"
      "</body>\n</html>\n",
      kPageHead, escape_markup(report.title), escape_markup(report.method), links, sections);
}

}  // namespace supersched
