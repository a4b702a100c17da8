#include <glib.h>

#include <algorithm>
#include <span>

#include "apps/common/console.hpp"
#include "apps/labels/formats/formats.hpp"

namespace haar::apps {
namespace {

struct Row {
  std::string image;
  std::string place;
  std::vector<double> numbers = {};
};

bool ends_with_extension(std::string_view word) {
  const std::size_t dot = word.rfind('.');
  return dot != std::string_view::npos && dot + 1 < word.size() && g_ascii_isalpha(word[dot + 1]) != 0;
}

// A name may hold spaces, so it runs to the last word that has an extension.
std::string_view name_in(std::string_view line) {
  const std::vector<std::string_view> words = words_of(line);
  std::string_view last = words.front();
  for (const std::string_view word : words) {
    if (ends_with_extension(word)) last = word;
  }
  return {line.begin(), last.end()};
}

std::string_view unquoted(std::string_view name) {
  const bool is_quoted = name.size() > 2 && name.starts_with('"') && name.ends_with('"');
  return is_quoted ? name.substr(1, name.size() - 2) : name;
}

std::vector<Row> rows_of(const TextFile& file) {
  std::vector<Row> rows;
  for (const Line& line : file.lines()) {
    const std::string place = file.place(line);
    std::string_view name = name_in(line.text);
    if (!rows.empty() && as_number(name)) {
      name = {};  // OpenCV lets the boxes run on over several lines.
    } else {
      rows.push_back({std::string(unquoted(name)), place});
    }
    for (const std::string_view word : words_of(line.text.substr(name.size()))) {
      rows.back().numbers.push_back(number_at(place, word));
    }
  }
  return rows;
}

std::span<const double> after_count(const Row& row) {
  if (row.numbers.empty()) throw Failure("{}: the number of boxes is missing after the name", row.place);
  const std::span<const double> rest = std::span(row.numbers).subspan(1);
  if (4 * row.numbers.front() != static_cast<double>(rest.size()) || rest.size() % 4 != 0) {
    throw Failure("{}: a count of {:g} is followed by {} numbers, but each box needs x, y, width and height",
                  row.place, row.numbers.front(), rest.size());
  }
  return rest;
}

std::span<const double> single_box(const Row& row) {
  if (row.numbers.size() == 4 || row.numbers.empty()) return row.numbers;
  throw Failure("{}: there are {} numbers, but a box needs x, y, width and height", row.place,
                row.numbers.size());
}

}  // namespace

ImageList parse_list(const TextFile& file) {
  const std::vector<Row> rows = rows_of(file);
  // The majority decides, so that a damaged line is blamed and not misread.
  const auto single = std::ranges::count_if(rows, [](const Row& row) { return row.numbers.size() == 4; });
  const auto counted =
      std::ranges::count_if(rows, [](const Row& row) { return row.numbers.size() % 4 == 1; });
  ImageList list;
  list.has_labels = std::ranges::any_of(rows, [](const Row& row) { return !row.numbers.empty(); });
  for (const Row& row : rows) {
    Annotation& photo = list.photos.emplace_back(Annotation{row.image, row.place});
    if (!list.has_labels) continue;
    for (auto rest = single > counted ? single_box(row) : after_count(row); !rest.empty();
         rest = rest.subspan(4)) {
      photo.boxes.push_back({{rest[0], rest[1], rest[2], rest[3]}, row.place});
    }
  }
  return list;
}

bool starts_like_labelled_list(const TextFile& file) {
  const std::vector<Line> lines = file.lines();
  if (lines.empty()) return false;
  const std::string_view name = name_in(lines.front().text);
  const std::vector<std::string_view> rest = words_of(lines.front().text.substr(name.size()));
  return ends_with_extension(name) && !rest.empty() && as_number(rest.front()).has_value();
}

}  // namespace haar::apps
