// Text as editors and shells save it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace haar::apps {

struct Line {
  std::size_t number = 0;
  std::string_view text;
};

class TextFile {
 public:
  /// Takes UTF-8, or UTF-16 with its byte-order mark, with any kind of line end. Throws for other bytes.
  TextFile(std::string name, std::string_view bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// UTF-8 without a byte-order mark, in which every line ends with a line feed.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// Trimmed, and without those that are blank or start with #.
  [[nodiscard]] std::vector<Line> lines() const;
  /// As "labels.txt:12".
  [[nodiscard]] std::string place(const Line& line) const;
  /// The same for the line that holds a byte of `text()`.
  [[nodiscard]] std::string place_of_byte(std::ptrdiff_t offset) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<std::size_t> line_ends_;
};

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> words_of(std::string_view text);

/// Nothing unless the whole word is a number of a sane size.
std::optional<double> as_number(std::string_view word);
/// The same, or a failure that starts with `place`.
double number_at(const std::string& place, std::string_view word);

}  // namespace haar::apps
