#include "cascade/xml_writer.hpp"

#include <algorithm>
#include <charconv>
#include <concepts>
#include <utility>

namespace haar::model {
namespace {

class Text {
 public:
  template <class... Parts>
  void add(const Parts&... parts) {
    (append(parts), ...);
  }
  void add_element(std::string_view name, const auto& value) {
    add("<", name, ">", value, "</", name, ">\n");
  }
  [[nodiscard]] std::string take() && { return std::move(text_); }

 private:
  void append(std::string_view words) { text_ += words; }
  void append(std::integral auto number) { text_ += std::to_string(number); }

  // A whole number ends in a point, as OpenCV writes it and OpenMV's converter needs it.
  void append(float number) {
    std::array<char, 64> buffer{};
    const char* end =
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, std::chars_format::fixed).ptr;
    const std::string_view digits(buffer.data(), end);
    add(digits, digits.contains('.') ? "" : ".");
  }

  std::string text_;
};

void add_tree(Text& text, FeatureKind kind, const DraftTree& tree) {
  text.add("<_><internalNodes>");
  for (const char* gap = ""; const DraftNode& node : tree.nodes) {
    text.add(std::exchange(gap, " "), node.left, " ", node.right, " ", node.feature);
    if (kind == FeatureKind::haar) {
      text.add(" ", node.threshold);
    } else {
      for (const std::uint32_t word : node.subset) text.add(" ", static_cast<std::int32_t>(word));
    }
  }
  text.add("</internalNodes><leafValues>");
  for (const char* gap = ""; const float leaf : tree.leaves) text.add(std::exchange(gap, " "), leaf);
  text.add("</leafValues></_>\n");
}

void add_feature(Text& text, FeatureKind kind, const DraftFeature& feature) {
  const auto add_rect = [&](const Rect& rect) {
    text.add(rect.x, " ", rect.y, " ", rect.width, " ", rect.height);
  };
  if (kind == FeatureKind::lbp) {
    text.add("<_><rect>");
    add_rect(feature.rects[0]);
    text.add("</rect></_>\n");
    return;
  }
  text.add("<_><rects>");
  for (int i = 0; i < (feature.weights.of_rect[2] == 0 ? 2 : 3); ++i) {
    text.add("<_>");
    add_rect(feature.rects.at(i));
    text.add(" ", feature.weights.of_rect.at(i), "</_>");
  }
  text.add("</rects><tilted>", feature.tilted ? 1 : 0, "</tilted></_>\n");
}

}  // namespace

std::string write_xml(const Draft& draft, std::string_view comment) {
  const bool is_haar = draft.kind == FeatureKind::haar;
  std::size_t most_trees = 0;
  for (const DraftStage& stage : draft.stages) most_trees = std::max(most_trees, stage.trees.size());

  Text text;
  text.add("<?xml version=\"1.0\"?>\n", comment, "\n<opencv_storage>\n");
  text.add("<cascade type_id=\"opencv-cascade-classifier\">\n");
  text.add_element("stageType", "BOOST");
  text.add_element("featureType", is_haar ? "HAAR" : "LBP");
  text.add_element("height", draft.window_height);
  text.add_element("width", draft.window_width);
  text.add("<stageParams><maxWeakCount>", most_trees, "</maxWeakCount></stageParams>\n");
  text.add("<featureParams><maxCatCount>", is_haar ? 0 : 256, "</maxCatCount></featureParams>\n");
  text.add_element("stageNum", draft.stages.size());
  text.add("<stages>\n");
  for (const DraftStage& stage : draft.stages) {
    text.add("<_>\n");
    text.add_element("maxWeakCount", stage.trees.size());
    text.add_element("stageThreshold", stage.threshold);
    text.add("<weakClassifiers>\n");
    for (const DraftTree& tree : stage.trees) add_tree(text, draft.kind, tree);
    text.add("</weakClassifiers></_>\n");
  }
  text.add("</stages>\n<features>\n");
  for (const DraftFeature& feature : draft.features) add_feature(text, draft.kind, feature);
  text.add("</features>\n</cascade>\n</opencv_storage>\n");
  return std::move(text).take();
}

}  // namespace haar::model
