#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "solver/labels/replay.hpp"
#include "workflows/labels/label_output.hpp"

namespace supersched {
namespace {

constexpr std::string_view kCsvLineEnd = "\r\n";

/// Appends a comma and the number. Most are small and whole, and those are much quicker to print.
void append_number(std::string& text, double value) {
  std::array<char, 32> digits{','};
  char* const first = digits.data() + 1;
  char* const last = digits.data() + digits.size();
  const bool whole = std::abs(value) < kNever && static_cast<int>(value) == value;
  text.append(digits.data(), whole ? std::to_chars(first, last, static_cast<int>(value)).ptr
                                   : std::to_chars(first, last, value).ptr);
}

/// Gives a comma and 1 for optimal, 0 for non-optimal or nothing.
std::string_view label_field(Label label) {
  if (label == Label::kUnknown) return ",";
  return label == Label::kOptimal ? ",1" : ",0";
}

bool is_own(const FeatureName& feature) { return feature.scope == Scope::kInstruction; }

std::string csv_header(std::string_view own_columns) {
  std::string header = fmt::format("index,block,group,step,cycle,{}", own_columns);
  for (const FeatureName& feature : feature_names()) header += "," + feature.name;
  return header += kCsvLineEnd;
}

}  // namespace

LabelCsv::LabelCsv(const std::string& rows_path, const std::string& pairs_path, bool with_regret)
    : with_regret_(with_regret),
      own_count_(static_cast<Index>(std::ranges::count_if(feature_names(), is_own))),
      shared_place_(static_cast<Index>(std::ranges::find_if_not(feature_names(), is_own) -
                                       feature_names().begin())) {
  const std::string regret = with_regret ? ",regret" : "";
  if (!rows_path.empty()) {
    rows_.emplace(rows_path).write(csv_header("instruction,chosen,wait_label,label" + regret));
  }
  if (!pairs_path.empty()) pairs_.emplace(pairs_path).write(csv_header("first,second,label"));
}

void LabelCsv::add(std::int64_t index, const Block& block, const Machine& machine,
                   std::span<const Step> steps) {
  std::string names = to_csv_line({block.name, block.group});
  names.resize(names.size() - kCsvLineEnd.size());
  replay_with_features(make_problem(block, machine), steps, [&](Index number, Features& features) {
    const Step& step = steps[number];
    const Index optimal = count_of(step.optimal);
    if (!rows_ && (optimal == 0 || step.non_optimal.empty())) return;
    prefix_ = fmt::format("{},{},{},{}", index, names, number, step.cycle);
    read_values(step, features);
    for (Index r = 0; rows_ && r < count_of(ready_); ++r) rows_->write(row(step, r));
    if (!pairs_) return;
    for (Index good = 0; good < optimal; ++good) {
      for (Index bad = optimal; bad < optimal + count_of(step.non_optimal); ++bad) {
        pairs_->write(pair(good, bad, true));
        pairs_->write(pair(bad, good, false));
      }
    }
  });
}

void LabelCsv::commit() {
  if (rows_) rows_->commit();
  if (pairs_) pairs_->commit();
}

void LabelCsv::read_values(const Step& step, Features& features) {
  ready_ = step.optimal;
  ready_.insert(ready_.end(), step.non_optimal.begin(), step.non_optimal.end());
  ready_.insert(ready_.end(), step.unknown.begin(), step.unknown.end());
  own_.clear();
  shared_.clear();
  const std::span<const FeatureName> names = feature_names();
  for (const Index node : ready_) {
    for (Index f = 0; f < count_of(names); ++f) {
      if (is_own(names[f])) {
        own_.push_back(features.value(f, node));
      } else if (node == ready_.front()) {
        append_number(shared_, features.value(f, node));
      }
    }
  }
}

const std::string& LabelCsv::row(const Step& step, Index r) {
  const Index mistake = r - count_of(step.optimal);
  const Label label = mistake < 0                            ? Label::kOptimal
                      : mistake < count_of(step.non_optimal) ? Label::kNonOptimal
                                                             : Label::kUnknown;
  std::string& text = line_ = prefix_;
  append_number(text, ready_[r]);
  text += step.chosen == ready_[r] ? ",1" : ",0";
  text.append(label_field(step.wait)).append(label_field(label));
  if (with_regret_) {
    Regret regret = label == Label::kNonOptimal ? step.regrets.at(mistake) : std::nullopt;
    if (label == Label::kOptimal) regret = 0;
    regret ? append_number(text, *regret) : text.push_back(',');
  }
  for (Index f = 0; f < own_count_; ++f) {
    if (f == shared_place_) text += shared_;
    append_number(text, own_[r * own_count_ + f]);
  }
  return text += kCsvLineEnd;
}

const std::string& LabelCsv::pair(Index first, Index second, bool first_is_optimal) {
  std::string& text = line_ = prefix_;
  append_number(text, ready_[first]);
  append_number(text, ready_[second]);
  text += first_is_optimal ? ",1" : ",0";
  for (Index f = 0; f < own_count_; ++f) {
    if (f == shared_place_) text += shared_;
    const int order = compare_values(own_[first * own_count_ + f], own_[second * own_count_ + f]);
    text += ',';
    if (order < 0) text += '-';
    text += order == 0 ? '0' : '1';
  }
  return text += kCsvLineEnd;
}

}  // namespace supersched
