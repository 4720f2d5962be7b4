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
a { color: #0b5cad; }
nav a { margin-right: 1em; }
a[download] { font-size: .85em; font-weight: normal; margin-left: 1em; white-space: nowrap; }
p { max-width: 52em; }
p.made { font-family: monospace; font-size: .9em; max-width: none; }
p.note { color: #525c6b; font-size: .9em; margin: .4em 0; }
.scroll { overflow: auto; max-height: 48em; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .92em; }
th, td { padding: .2em .7em; text-align: left; white-space: nowrap; }
thead th { border-bottom: 1px solid #1c2330; position: sticky; top: 0; background: #fff; }
tbody th { font-weight: normal; }
tbody tr:nth-child(even) { background: #f2f4f7; }
.number { text-align: right; }
tbody .focus { font-weight: 600; background: #fde9dc; }
.plots { display: flex; flex-wrap: wrap; gap: 0 2em; }
figure { margin: 0; flex: 0 1 620px; }
figure svg { max-width: 100%; height: auto; }
svg:has(.series:hover) .series:not(:hover) { opacity: .15; }
@media print { .scroll { overflow: visible; max-height: none; } a[download] { display: none; } }
details { margin: .5em 0; }
summary { cursor: pointer; }
</style>
)";

std::string html_note(const std::string& note) {
  return note.empty() ? "" : fmt::format("<p class=\"note\">{}</p>\n", escape_markup(note));
}

std::string html_cell(std::string_view tag, std::string_view text, bool number, bool in_focus) {
  const std::string classes = fmt::format("{}{}{}", number ? "number" : "",
                                          number && in_focus ? " " : "", in_focus ? "focus" : "");
  return fmt::format("<{0}{1}>{2}</{0}>", tag, classes.empty() ? "" : " class=\"" + classes + '"',
                     escape_markup(text));
}

std::string html_table(const ReportTable& entry) {
  const Table table = entry.table.without_blank_columns();
  std::string out = fmt::format("<h3>{}</h3>\n", escape_markup(table.title));
  if (table.columns.empty()) return out + html_note(table.note);
  std::vector<bool> numeric;
  out += fmt::format("<div class=\"scroll\"><table data-id=\"{}\">\n<thead><tr>",
                     escape_markup(entry.id));
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    numeric.push_back(table.numeric(c));
    out += html_cell("th", table.columns[c], numeric[c], false);
  }
  out += "</tr></thead>\n<tbody>\n";
  for (const std::vector<Cell>& row : table.rows) {
    out += "<tr>";
    for (std::size_t c = 0; c < row.size(); ++c) {
      out += html_cell(c == 0 ? "th" : "td", row[c].text, numeric[c], row[c].in_focus);
    }
    out += "</tr>\n";
  }
  return out + "</tbody></table></div>\n" + html_note(table.note);
}

/// The caption ends in a link that holds the figure's whole file, so that saving needs no script.
std::string html_caption(const Report& report, const ReportSection& section, const Figure& figure) {
  return fmt::format(R"({} <a download="{}" href="data:image/svg+xml,{}">Save as SVG</a>)",
                     escape_markup(figure.caption), figure_file_name(section.machine, figure.id),
                     percent_encoded(to_svg(report, section, figure), " ./,:="));
}

std::string html_plots(const Report& report, const ReportSection& section) {
  std::string out = "<div class=\"plots\">\n";
  for (const Figure& plot : section.plots) {
    out += fmt::format("<figure><figcaption>{}</figcaption>\n{}</figure>\n",
                       html_caption(report, section, plot), plot.svg);
  }
  return out + "</div>\n";
}

std::string html_schedules(const Report& report, const ReportSection& section) {
  std::string out = section.schedules.empty() ? "" : "<h3>The worst blocks' schedules</h3>\n";
  for (const Figure& figure : section.schedules) {
    out +=
        fmt::format("<details{}><summary>{}</summary>\n<div class=\"scroll\">{}</div></details>\n",
                    &figure == &section.schedules.front() ? " open" : "",
                    html_caption(report, section, figure), figure.svg);
  }
  return out;
}

/// The plots follow the first table, which is the summary.
std::string html_section(const Report& report, std::size_t number) {
  const ReportSection& section = report.sections[number];
  std::string out =
      fmt::format("<section id=\"m{}\">\n<h2>{}</h2>\n", number, escape_markup(section.machine));
  for (const ReportTable& entry : section.tables) {
    out += html_table(entry);
    if (&entry == &section.tables.front()) out += html_plots(report, section);
  }
  return out + html_schedules(report, section) + "</section>\n";
}

}  // namespace

std::string to_html(const Report& report) {
  std::string links;
  std::string sections;
  for (std::size_t s = 0; s < report.sections.size(); ++s) {
    links += fmt::format("<a href=\"#m{}\">{}</a> ", s, escape_markup(report.sections[s].machine));
    sections += html_section(report, s);
  }
  return fmt::format(
      "{0}<title>{1}</title>\n</head>\n<body>\n<h1>{1}</h1>\n<p>{2}</p>\n"
      "<p class=\"made\">{3}</p>\n<nav>{4}</nav>\n{5}</body>\n</html>\n",
      kPageHead, escape_markup(report.title), escape_markup(report.method),
      escape_markup(provenance(report)), report.sections.size() > 1 ? links : "", sections);
}

}  // namespace supersched
