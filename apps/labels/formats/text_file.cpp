#include "apps/labels/formats/text_file.hpp"

#include <glib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <memory>
#include <utility>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// The last is the Ctrl-Z with which Windows' `copy` ends a file.
constexpr std::string_view kSpaces = " \t\n\f\v\x1A";
constexpr double kLargestNumber = 1e9;

std::string from_utf16(const std::string& name, std::string_view bytes) {
  gsize length = 0;
  const std::unique_ptr<char, decltype(&g_free)> text(
      g_convert(bytes.data(), bytes.size(), "UTF-8", "UTF-16", nullptr, &length, nullptr), g_free);
  if (!text) throw Failure("{}: this UTF-16 text is damaged or cut short", name);
  return {text.get(), length};
}

}  // namespace

TextFile::TextFile(std::string name, std::string_view bytes) : name_(std::move(name)) {
  std::string converted;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    converted = from_utf16(name_, bytes);
    bytes = converted;
  }
  if (bytes.contains('\0')) {
    throw Failure("{}: this is not text in UTF-8, or in UTF-16 with a byte-order mark", name_);
  }
  text_.reserve(bytes.size() + 1);
  while (!bytes.empty()) {
    // Files that were joined have a mark on a later line.
    if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
    const std::string_view line = bytes.substr(0, bytes.find_first_of("\r\n"));
    line_ends_.push_back(text_.append(line).size());
    text_ += '\n';
    bytes.remove_prefix(line.size());
    if (bytes.starts_with('\r')) bytes.remove_prefix(1);
    if (bytes.starts_with('\n')) bytes.remove_prefix(1);
  }
}

std::vector<Line> TextFile::lines() const {
  std::vector<Line> lines;
  for (std::size_t i = 0; i < line_ends_.size(); ++i) {
    const std::size_t start = i == 0 ? 0 : line_ends_[i - 1];
    const std::string_view line = trimmed(std::string_view(text_).substr(start, line_ends_[i] - start));
    if (!line.empty() && !line.starts_with('#')) lines.push_back({i + 1, line});
  }
  return lines;
}

std::string TextFile::place(const Line& line) const { return std::format("{}:{}", name_, line.number); }

std::string TextFile::place_of_byte(std::ptrdiff_t offset) const {
  const auto end = std::ranges::lower_bound(line_ends_, static_cast<std::size_t>(offset));
  return place({static_cast<std::size_t>(end - line_ends_.begin()) + 1, {}});
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpaces)));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(kSpaces)));
  }
  return words;
}

std::optional<double> as_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  const bool is_whole_word = error == std::errc() && end == word.data() + word.size();
  return is_whole_word && std::abs(number) <= kLargestNumber ? std::optional(number) : std::nullopt;
}

double number_at(const std::string& place, std::string_view word) {
  if (const std::optional<double> number = as_number(word)) return *number;
  throw Failure("{}: '{:.60}' is not a number such as 12 or 0.5", place, word);
}

}  // namespace haar::apps
