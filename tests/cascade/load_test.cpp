// However a cascade was saved, it gives the same tables.
#include "cascade/load.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <clocale>
#include <haardetect/cascade.hpp>
#include <locale>
#include <sstream>

#include "cascade/builtin.hpp"
#include "tests/cascade/samples.hpp"
#include "tests/support/variable.hpp"

namespace haar::test {
namespace {

// All that the tables hold, with floats in full.
std::string dump(const model::Tables& tables) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << std::hexfloat;
  const auto line = [&](const auto&... values) { ((out << values << ' '), ...) << '\n'; };
  line(static_cast<int>(tables.kind), tables.window_width, tables.window_height, tables.has_tilted,
       tables.max_tree_nodes);
  for (const auto& [first_tree, trees, first_node, threshold] : tables.stages) {
    line(first_tree, trees, first_node, threshold);
  }
  for (const int root : tables.roots) line(root);
  for (const auto& [left, right, threshold, tilted] : tables.nodes) line(left, right, threshold, tilted);
  for (const float leaf : tables.leaves) line(leaf);
  for (const auto& [x, y, width, height] : tables.rects) line(x, y, width, height);
  for (const auto& [weights] : tables.weights) line(weights[0], weights[1], weights[2]);
  for (const std::uint32_t word : tables.subsets) line(word);
  return out.str();
}

std::string loaded(std::string_view bytes) { return dump(*model::load_bytes(bytes)); }

std::string to_utf16(std::string_view ascii, bool is_big_endian) {
  std::string bytes = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : ascii) bytes += is_big_endian ? std::string{0, letter} : std::string{letter, 0};
  return bytes;
}

TEST(Load, LaysOutTheTables) {
  const auto tables = model::load_bytes(new_format());
  EXPECT_EQ(tables->window_width, 20);
  EXPECT_EQ(tables->window_height, 12);
  EXPECT_TRUE(tables->has_tilted);
  EXPECT_EQ(tables->max_tree_nodes, 2);
  EXPECT_EQ(tables->stages[1].threshold, 0.125F - 1e-5F);
  EXPECT_THAT(std::vector(tables->leaves.begin(), tables->leaves.end()),
              testing::ElementsAre(-0.75, 0.5, -1, 0.375, 0.875));
  EXPECT_EQ(tables->nodes[1].left, ~2);
  EXPECT_EQ(tables->nodes[1].right, 2);
}

TEST(Load, ReadsBothFormatsAlike) { EXPECT_EQ(loaded(old_format()), loaded(new_format())); }

TEST(Load, ReadsFilesAsPeopleSaveThem) {
  for (const std::string& clean : {new_format(), old_format()}) {
    const std::vector<std::pair<const char*, std::string>> ways{
        {"CRLF", replaced(clean, "\n", "\r\n")},
        {"CR", replaced(clean, "\n", "\r")},
        {"one line", replaced(clean, "\n", "")},
        {"byte-order mark", "\xEF\xBB\xBF" + clean},
        {"UTF-16LE", to_utf16(clean, false)},
        {"UTF-16BE", to_utf16(clean, true)},
        {"gzip", gzipped(clean)},
        {"blank first line", "\n" + clean},
        {"no declaration", replaced(clean, "<?xml version=\"1.0\"?>", "")},
        {"dashes in a comment", replaced(clean, "<opencv_storage>", "<!---- a -- b ----><opencv_storage>")},
        {"HTML in a comment", replaced(clean, "<opencv_storage>", "<!-- <html> --><opencv_storage>")},
        {"Latin-1 in a comment", replaced(clean, "<opencv_storage>", "<!-- Jos\xE9 --><opencv_storage>")},
        {"comment among numbers", replaced(clean, "16 8 -1.", "16<!-- wide -->8 -1.")},
        {"escaped CR among numbers", replaced(clean, "16 8 -1.", "16&#13;\n8\t-1.")},
        {"plus sign", replaced(clean, "8 8 2.", "8 8 +2")},
        {"no type_id", replaced(clean, "type_id=", "other=")},
        {"named items", replaced(replaced(clean, "<_>", "<item>"), "</_>", "</item>")},
        {"end-of-file mark", clean + "\x1A"},
    };
    for (const auto& [way, bytes] : ways) EXPECT_EQ(loaded(bytes), loaded(clean)) << way;
  }
  EXPECT_EQ(loaded(replaced(new_format(), "HAAR", "\n \"HAAR\" ")), loaded(new_format()));
}

TEST(Load, DropsAWeightlessThirdRectangleOfTheOldFormat) {
  const auto with_weight = [](const std::string& xml, const std::string& weight) {
    return loaded(replaced(xml, "4 6 4 6 2.", "4 6 4 6 " + weight));
  };
  EXPECT_EQ(with_weight(old_format(), "1e-8"), with_weight(new_format(), "0"));
  EXPECT_NE(with_weight(new_format(), "1e-8"), with_weight(new_format(), "0"));
}

TEST(Load, OpensAnyPath) {
  const TemporaryFolder folder;
  const Cascade cascade = Cascade::load(folder.write("顔 é [1].xml", new_format()).native());
  EXPECT_EQ(cascade.window(), (Size{20, 12}));
  EXPECT_EQ(cascade.stage_count(), 2);
}

TEST(Load, IgnoresADecimalCommaInTheLocale) {
  const std::string expected = loaded(new_format());
  const TemporaryFolder folder;
  // NOLINTNEXTLINE(bugprone-command-processor): only this program can make a locale.
  ASSERT_EQ(std::system(("localedef -i de_DE -f ISO-8859-1 " + (folder.path() / "de").native()).c_str()), 0);
  const Variable locales("LOCPATH", folder.path().c_str());
  std::setlocale(LC_ALL, "de");
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  const auto tables = model::load_bytes(new_format());
  std::setlocale(LC_ALL, "C");
  EXPECT_EQ(dump(*tables), expected);
}

TEST(Builtin, EqualsItsStockFile) {
  EXPECT_EQ(Cascade::builtin_names().size(), 23);
  for (const auto& [name, tables] : model::builtins()) {
    EXPECT_TRUE(dump(tables) == dump(*model::load_file(stock_cascade_file(name)))) << name;
  }
}

}  // namespace
}  // namespace haar::test
