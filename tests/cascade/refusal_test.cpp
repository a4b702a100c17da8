// What is no valid cascade fails at load, with one line: the file, the cause, and what to do.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <haardetect/haardetect.hpp>
#include <iostream>

#include "cascade/load.hpp"
#include "cascade/xml.hpp"
#include "tests/cascade/samples.hpp"
#include "tests/support/detections.hpp"
#include "tests/support/limits.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::test {
namespace {

using testing::HasSubstr;

std::string refusal_of(std::string_view name_or_path) {
  return message_of<CascadeError>([&] { return Cascade::load(name_or_path); });
}

void expect_refusal(std::string_view bytes, const std::string& cause) {
  const TemporaryFolder folder;
  const std::string message = refusal_of(folder.write("bad.xml", bytes).native());
  EXPECT_THAT(message, HasSubstr(cause));
  EXPECT_THAT(message, testing::MatchesRegex("[^\n]*/bad.xml': [^\n]+; [^\n]+"));
}

void expect_edit_refused(std::string_view from, std::string_view to, const std::string& cause) {
  expect_refusal(replaced(new_format(), from, to), cause);
}

std::string in_storage(const std::string& xml) { return "<opencv_storage>" + xml + "</opencv_storage>"; }

TEST(Refusal, NamesWhatPeopleGetByAccident) {
  expect_refusal("", "empty");
  expect_refusal("\n\n<!DOCTYPE html>\n<html><meta charset=utf-8></html>", "web page");
  expect_refusal("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS");
  expect_refusal("%YAML:1.0\n---\ncascade:\n", "YAML");
  expect_refusal("404: Not Found", "not XML");
  expect_refusal(read_file(data_file("astronaut.jpg")), "not XML");
  expect_refusal("<annotation><object/></annotation>", "without <opencv_storage>");
  expect_refusal(in_storage("<params><stageParams/></params>"), "params.xml");
  expect_refusal(in_storage("<stage0><weakClassifiers/></stage0>"), "stage file");
  expect_refusal(in_storage("<cascade>\n</cascade>"), "empty");
  expect_refusal(in_storage("<camera><rows>3</rows></camera>"), "no cascade");
  expect_edit_refused("HAAR", "HOG", "HOG");
  expect_edit_refused("<height>12</height>\n  <width>20", "<height>20</height>\n  <width>12", "swapped");
}

TEST(Refusal, NoticesAFileCutShortAnywhere) {
  const std::string xml = replaced(new_format(), "<opencv_storage>", "<!-- A licence. --><opencv_storage>");
  for (std::size_t size = 5; size < xml.rfind('>'); ++size) expect_refusal(xml.substr(0, size), "cut short");
  const std::string packed = gzipped(xml);
  for (std::size_t size = 2; size < packed.size(); ++size)
    expect_refusal(packed.substr(0, size), "cut short");
}

TEST(Refusal, CatchesBadTrees) {
  expect_edit_refused("0 -1 0 1.5e-02", "0 -1 3 1.5e-02", "uses feature 3");
  expect_edit_refused("0 -1 0 1.5e-02", "0 -1 -1 1.5e-02", "uses feature -1");
  expect_edit_refused("0 -1 0 1.5e-02", "0 -2147483648 0 1.5e-02", "names a leaf");
  expect_edit_refused("0 -1 0 1.5e-02", "0 -1 0", "too few numbers");
  expect_edit_refused("0 -1 0 1.5e-02", "", "has no nodes");
  expect_edit_refused("-1 -2 2 0.001", "-1 2 2 0.001", "names a node");
  expect_edit_refused("-1 -2 2 0.001", "-1 1 2 0.001", "cycle");
  expect_edit_refused("-0.75 0.5", "-0.75", "has 1 leaves");
  expect_edit_refused("<leafValues>-0.75 0.5</leafValues>", "", "has no <leafValues>");
  expect_edit_refused("<stages>", "<stages><_><stageThreshold>0</stageThreshold><weakClassifiers/></_>",
                      "stage 0 has no trees");
  expect_edit_refused("<stages>", "<stages>text", "holds text");
  expect_refusal(random_cascade_xml({.stages = 0}, 1), "no stages");
  expect_refusal(replaced(old_format(), "<right_node>1", "<right_node>0"), "cycle");
  expect_refusal(replaced(old_format(), "<left_val>-0.75</left_val>", ""), "has no <left_val>");
}

TEST(Refusal, CatchesBadNumbers) {
  for (const char* number : {"nan", "inf", "-inf", ".Nan", ".Inf", "1e39", "1e999", "0,5", "x"}) {
    SCOPED_TRACE(number);
    expect_edit_refused("1.5e-02", number, "<internalNodes>");
    expect_edit_refused("0.875", number, "<leafValues>");
    expect_edit_refused("0.125", number, "<stageThreshold>");
    expect_edit_refused("8 8 2.", std::string("8 8 ") + number, "finite");
  }
  expect_edit_refused("<maxCatCount>0", "<maxCatCount>256", "contradicts");
  expect_edit_refused("<width>20", "<width>020", "octal");
  expect_edit_refused("<width>20", "<width>20.5", "integer");
  expect_edit_refused("<width>20", "<width>4294967316", "integer");
}

TEST(Refusal, CatchesBadGeometry) {
  for (const char* rect :
       {"-1 2 16 8", "2 -1 16 8", "5 2 16 8", "2 5 16 8", "2 2 -1 8", "2 2 2147483647 8"}) {
    expect_edit_refused("2 2 16 8", rect, "feature 0 leaves the 20x12 window");
  }
  // These would fit upright.
  for (const char* rect : {"3 1 6 4", "6 3 6 4"}) expect_edit_refused("6 1 6 4", rect, "feature 1 leaves");
  expect_refusal(
      replaced(random_cascade_xml({.lbp = true}, 1), "<features>", "<features><_><rect>0 0 7 1</rect></_>"),
      "feature 0 leaves");
  expect_edit_refused("<_>4 6 4 6 2.</_>", repeated("<_>4 6 4 6 2.</_>", 2), "more than three");
  for (const std::string side : {"-20", "0", "2", "257"}) {
    expect_edit_refused("<width>20", "<width>" + side, "window is " + side + "x12");
  }
}

TEST(Refusal, SuggestsTheNearestName) {
  EXPECT_THAT(refusal_of("frontalface_defualt"), HasSubstr("'frontalface_default'?"));
  EXPECT_THAT(refusal_of("haarcascade_eye.xml"), HasSubstr("'eye'?"));
  EXPECT_THAT(refusal_of("lbpcascade_frontalface.xml"), HasSubstr("'lbp_frontalface'?"));
  EXPECT_THAT(message_of<CascadeError>([] { return Cascade::builtin("smiles"); }), HasSubstr("'smile'?"));
  EXPECT_THAT(refusal_of("frontalface"), HasSubstr("'frontalface_alt2'?"));
  EXPECT_THAT(refusal_of("lefteye"), HasSubstr("'lefteye_2splits'?"));
  EXPECT_THAT(refusal_of("cascade.xml"), HasSubstr("; check the name"));
}

TEST(Refusal, ExplainsABadPathInOneLine) {
  const TemporaryFolder folder;
  EXPECT_THAT(refusal_of((folder.path() / "a\nb.xml").native()), HasSubstr("a?b.xml': No such file"));
  EXPECT_THAT(refusal_of(folder.path().native()), HasSubstr("Is a directory"));
  EXPECT_LT(refusal_of(new_format() + new_format()).size(), 1200);
}

class LimitDeathTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!kCanCapMemory) GTEST_SKIP() << "Memory cannot be capped under a sanitizer.";
  }

  void expect_refusal_under_caps(std::string_view bytes, const char* cause) {
    expect_path_refused_under_caps(folder_.write("large.xml", bytes), cause);
  }

  static void expect_path_refused_under_caps(const std::string& path, const char* cause) {
    const auto load = [&] {
      cap_memory_growth(400);
      cap_cpu_time(5);
      std::cerr << refusal_of(path);
      std::_Exit(0);
    };
    EXPECT_EXIT(load(), testing::ExitedWithCode(0), cause);
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(LimitDeathTest, Bytes) {
  expect_path_refused_under_caps("/dev/zero", "over 32 MiB");
  expect_refusal_under_caps(gzipped(std::string(1 << 20, ' '), 500), "over 32 MiB");
}

TEST_F(LimitDeathTest, Tags) {
  expect_refusal_under_caps(repeated("<a>", model::kMaxCascadeBytes / 3), "XML tags, the limit");
  // The most that the parser is ever given: all tags that are allowed, nested, with text between.
  expect_refusal_under_caps("<opencv_storage>" + repeated("<a>some text", model::kMaxXmlTags - 1),
                            "cut short");
}

std::string with_chain_of_nodes(int count) {
  std::string nodes;
  for (int i = 1; i <= count; ++i) nodes += "0 " + std::to_string(i % count) + " 0 0 ";
  return replaced(replaced(new_format(), "0 -1 0 1.5e-02", nodes), "-0.75 0.5", repeated("1 ", count + 1));
}

TEST_F(LimitDeathTest, Nodes) {
  constexpr int kOtherNodes = 2;
  EXPECT_EQ(model::load_bytes(with_chain_of_nodes(model::kMaxNodes - kOtherNodes))->nodes.size(),
            model::kMaxNodes);
  expect_refusal_under_caps(with_chain_of_nodes(model::kMaxNodes - kOtherNodes + 1), "nodes, the limit");
  expect_refusal_under_caps(replaced(new_format(), "0 -1 0 1.5e-02", repeated("0 ", 16'000'000)),
                            "nodes, the limit");
}

}  // namespace
}  // namespace haar::test
