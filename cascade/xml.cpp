#include "cascade/xml.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <new>
#include <pugixml.hpp>
#include <string_view>

#include "cascade/error.hpp"

namespace haar::model {
namespace {

using Element = pugi::xml_node;

[[noreturn]] void throw_bad_element(Element element, const std::string& fault) {
  throw LoadError(std::format("<{}> at byte {} {}; the file is damaged, so get a fresh copy", element.name(),
                              element.offset_debug(), fault));
}

Element required_child(Element parent, const char* name) {
  const Element child = parent.child(name);
  if (!child) throw_bad_element(parent, "has no <" + std::string(name) + ">");
  return child;
}

// The numbers in an element's text, which comments may split into several pieces.
class Numbers {
 public:
  explicit Numbers(Element element) : element_(element), next_piece_(element.first_child()) { skip_spaces(); }

  [[nodiscard]] bool empty() const { return text_.empty(); }

  float take_float() {
    const auto number = static_cast<float>(take());
    if (!std::isfinite(number)) throw_bad_element(element_, "holds a number that is NaN or infinite");
    return number;
  }

  int take_int() { return static_cast<int>(take_whole(std::numeric_limits<int>::max())); }

  std::uint32_t take_bits() {
    return static_cast<std::uint32_t>(take_whole(std::numeric_limits<std::uint32_t>::max()));
  }

  Rect take_rect() { return {take_int(), take_int(), take_int(), take_int()}; }

  void expect_end() const {
    if (!empty()) throw_bad_element(element_, "holds too many numbers");
  }

 private:
  static bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

  static bool looks_octal(std::string_view number) {
    return (number.starts_with('0') || number.starts_with("-0")) &&
           number.find_first_of(".eE") == std::string_view::npos;
  }

  void skip_spaces() {
    for (;;) {
      text_ = {std::ranges::find_if_not(text_, is_space), text_.end()};
      if (!text_.empty() || !next_piece_) return;
      text_ = next_piece_.value();
      next_piece_ = next_piece_.next_sibling();
    }
  }

  double take() {
    if (empty()) throw_bad_element(element_, "holds too few numbers");
    if (text_.starts_with('+')) text_.remove_prefix(1);
    double number = 0;
    // Apple's libc++ lacks `std::from_chars` for doubles before macOS 26.
    const auto [end, error] = fast_float::from_chars(text_.data(), text_.data() + text_.size(), number);
    if (std::abs(number) >= 8 && looks_octal(text_.substr(0, end - text_.data()))) {
      throw_bad_element(element_, "holds an integer with a leading 0, which OpenCV would read as octal");
    }
    text_.remove_prefix(end - text_.data());
    if (error != std::errc() || (!text_.empty() && !is_space(text_.front()))) {
      throw_bad_element(element_, "holds text that is not a finite number");
    }
    skip_spaces();
    return number;
  }

  std::int64_t take_whole(double largest) {
    const double number = take();
    if (number != std::trunc(number) || number < std::numeric_limits<int>::min() || number > largest) {
      throw_bad_element(element_, "holds a number that should be a 32-bit integer");
    }
    return static_cast<std::int64_t>(number);
  }

  Element element_;
  Element next_piece_;
  std::string_view text_;
};

template <class Number>
Number read_single(Element parent, const char* name, Number (Numbers::*take)()) {
  Numbers numbers(required_child(parent, name));
  const Number number = (numbers.*take)();
  numbers.expect_end();
  return number;
}

int read_int(Element parent, const char* name) { return read_single(parent, name, &Numbers::take_int); }
float read_float(Element parent, const char* name) { return read_single(parent, name, &Numbers::take_float); }

// OpenCV names the items of a list `_`, but reads them under any name.
auto items(Element list) {
  if (!list.text().empty()) throw_bad_element(list, "holds text where it should list elements");
  return list.children();
}

auto items(Element parent, const char* list) { return items(required_child(parent, list)); }

void count_node(int& nodes) {
  if (++nodes > kMaxNodes) {
    throw LoadError(std::format("it has over {} nodes, the limit; train a smaller cascade", kMaxNodes));
  }
}

DraftFeature read_haar_feature(Element element) {
  DraftFeature feature;
  int count = 0;
  for (const Element item : items(element, "rects")) {
    if (count == kRectsPerNode) throw_bad_element(element, "has more than three rectangles");
    Numbers numbers(item);
    feature.rects.at(count) = numbers.take_rect();
    feature.weights.of_rect.at(count++) = numbers.take_float();
    numbers.expect_end();
  }
  if (count == 0) throw_bad_element(element, "has no rectangles");
  feature.tilted = !element.child("tilted").empty() && read_int(element, "tilted") != 0;
  return feature;
}

DraftFeature read_lbp_feature(Element element) {
  Numbers numbers(required_child(element, "rect"));
  const DraftFeature feature{.rects = {numbers.take_rect()}};
  numbers.expect_end();
  return feature;
}

DraftTree read_tree(Element element, FeatureKind kind, int& nodes) {
  DraftTree tree;
  for (Numbers numbers(required_child(element, "internalNodes")); !numbers.empty();) {
    count_node(nodes);
    DraftNode node{.left = numbers.take_int(), .right = numbers.take_int(), .feature = numbers.take_int()};
    if (kind == FeatureKind::haar) {
      node.threshold = numbers.take_float();
    } else {
      for (std::uint32_t& word : node.subset) word = numbers.take_bits();
    }
    tree.nodes.push_back(node);
  }
  for (Numbers numbers(required_child(element, "leafValues")); !numbers.empty();) {
    tree.leaves.push_back(numbers.take_float());
  }
  return tree;
}

FeatureKind read_feature_kind(Element cascade) {
  std::string name = required_child(cascade, "featureType").child_value();
  std::erase(name, '"');
  if (name == "HAAR") return FeatureKind::haar;
  if (name == "LBP") return FeatureKind::lbp;
  if (name == "HOG") {
    throw LoadError(
        "it is a HOG cascade, which OpenCV dropped in version 3; train it with Haar or LBP features");
  }
  throw_bad_element(cascade.child("featureType"), "is neither HAAR nor LBP");
}

// OpenCV takes the length of a node from this count, not from the feature type.
void check_categories(Element parameters, FeatureKind kind) {
  constexpr int kLbpCodes = 256;
  const Element count = parameters.child("maxCatCount");
  if (!count.empty() && read_int(parameters, count.name()) != (kind == FeatureKind::lbp ? kLbpCodes : 0)) {
    throw_bad_element(count, "contradicts <featureType>");
  }
}

// The format that opencv_traincascade writes.
Draft read_new_format(Element cascade) {
  Draft draft;
  draft.kind = read_feature_kind(cascade);
  check_categories(cascade.child("featureParams"), draft.kind);
  draft.window_width = read_int(cascade, "width");
  draft.window_height = read_int(cascade, "height");
  int nodes = 0;
  for (const Element element : items(cascade, "stages")) {
    DraftStage& stage = draft.stages.emplace_back();
    stage.threshold = read_float(element, "stageThreshold");
    for (const Element tree : items(element, "weakClassifiers")) {
      stage.trees.push_back(read_tree(tree, draft.kind, nodes));
    }
  }
  const auto read_feature = draft.kind == FeatureKind::haar ? read_haar_feature : read_lbp_feature;
  for (const Element feature : items(cascade, "features")) draft.features.push_back(read_feature(feature));
  return draft;
}

DraftFeature read_old_feature(Element element) {
  DraftFeature feature = read_haar_feature(element);
  // OpenCV drops a third rectangle this light when it converts the format.
  float& third_weight = feature.weights.of_rect.back();
  if (std::abs(third_weight) < std::numeric_limits<float>::epsilon()) third_weight = 0;
  return feature;
}

DraftTree read_old_tree(Element element, std::vector<DraftFeature>& features, int& nodes) {
  DraftTree tree;
  const auto read_child = [&](Element node, const char* leaf_name, const char* node_name) {
    if (!node.child(leaf_name).empty()) {
      tree.leaves.push_back(read_float(node, leaf_name));
      return 1 - static_cast<int>(tree.leaves.size());
    }
    if (!node.child(node_name)) throw_bad_element(node, "has no <" + std::string(leaf_name) + "> leaf");
    const int child = read_int(node, node_name);
    if (child <= 0) throw_bad_element(node.child(node_name), "makes a cycle or is negative");
    return child;
  };
  for (const Element node : items(element)) {
    count_node(nodes);
    tree.nodes.push_back({.left = read_child(node, "left_val", "left_node"),
                          .right = read_child(node, "right_val", "right_node"),
                          .feature = static_cast<int>(features.size()),
                          .threshold = read_float(node, "threshold")});
    features.push_back(read_old_feature(required_child(node, "feature")));
  }
  return tree;
}

// The `opencv-haar-classifier` format. Like OpenCV, this runs the stages in file order and ignores
// their `parent` and `next` links.
Draft read_old_format(Element cascade) {
  Draft draft;
  Numbers size(cascade.child("size"));
  draft.window_width = size.take_int();
  draft.window_height = size.take_int();
  size.expect_end();
  int nodes = 0;
  for (const Element element : items(cascade, "stages")) {
    DraftStage& stage = draft.stages.emplace_back();
    stage.threshold = read_float(element, "stage_threshold");
    for (const Element tree : items(element, "trees")) {
      stage.trees.push_back(read_old_tree(tree, draft.features, nodes));
    }
  }
  return draft;
}

// Names what people commonly end up with in place of a cascade, from how the file begins.
[[noreturn]] void throw_not_opencv_xml(std::string start, bool is_well_formed) {
  std::ranges::transform(start, start.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
  const auto has = [&](std::string_view words) { return start.contains(words); };
  if (start.empty()) throw LoadError("the file is empty; download or copy it again");
  if (has("<!doctype html") || has("<html")) {
    throw LoadError("it is a web page, not a cascade; download the raw file (the Raw button on GitHub)");
  }
  if (start.starts_with("version https://git-lfs")) {
    throw LoadError("it is a Git LFS pointer, not the cascade itself; fetch that with `git lfs pull`");
  }
  if (has("%yaml")) throw LoadError("it is YAML; save the cascade as XML");
  if (is_well_formed)
    throw LoadError("it is XML without <opencv_storage>; give an OpenCV cascade's XML file");
  if (has("<?xml"))
    throw LoadError("the XML is cut short or damaged in its heading; download or copy it again");
  throw LoadError("it is not XML; give an OpenCV cascade's XML file");
}

Element find_cascade(Element storage) {
  const Element cascade =
      storage.find_child([](Element child) { return child.type() == pugi::node_element; });
  if (!cascade.child("stages").empty()) return cascade;
  const std::string advice = ", not a cascade; use the cascade.xml that the trainer writes at the end";
  if (!cascade.child("weakClassifiers").empty()) throw LoadError("it is a trainer's stage file" + advice);
  if (!cascade.child("stageParams").empty()) throw LoadError("it is a trainer's params.xml" + advice);
  if (!cascade.first_child()) throw LoadError("the cascade is empty; let its training finish a stage");
  throw LoadError("it is an OpenCV file that holds no cascade; give a cascade's XML file");
}

}  // namespace

Draft parse_xml(std::string text) {
  if (std::ranges::count(text, '<') > kMaxXmlTags) {
    throw LoadError(std::format(
        "it has over {} XML tags, the limit for a cascade; check that it is the right file", kMaxXmlTags));
  }
  const std::string start = text.substr(0, 256);  // Parsing overwrites the text.
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer_inplace(
      text.data(), text.size(), pugi::parse_cdata | pugi::parse_escapes | pugi::parse_trim_pcdata);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  const Element storage = document.child("opencv_storage");
  if (storage.empty()) throw_not_opencv_xml(start, result.status == pugi::status_ok);
  if (result.status != pugi::status_ok) {
    throw LoadError(std::format("the XML is cut short or damaged at byte {} ({}); download or copy it again",
                                result.offset, result.description()));
  }
  const Element cascade = find_cascade(storage);
  return cascade.child("size").empty() ? read_new_format(cascade) : read_old_format(cascade);
}

}  // namespace haar::model
