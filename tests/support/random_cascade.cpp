#include "tests/support/random_cascade.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>
#include <vector>

#include "cascade/tables.hpp"
#include "tests/support/random.hpp"

namespace haar::test {
namespace {

using model::Rect;

class CascadeWriter {
 public:
  CascadeWriter(const CascadeRecipe& recipe, std::uint32_t seed) : recipe_(recipe), random_(seed) {
    out_.imbue(std::locale::classic());
    out_.precision(std::numeric_limits<float>::max_digits10);
  }

  std::string write() {
    out_ << "<?xml version=\"1.0\"?>\n<opencv_storage>\n<cascade type_id=\"opencv-cascade-classifier\">\n"
         << "<stageType>BOOST</stageType>\n<featureType>" << (recipe_.lbp ? "LBP" : "HAAR")
         << "</featureType>\n<height>" << recipe_.height << "</height>\n<width>" << recipe_.width
         << "</width>\n<featureParams><maxCatCount>" << (recipe_.lbp ? 256 : 0)
         << "</maxCatCount></featureParams>\n<stages>\n";
    for (int i = 0; i < recipe_.stages; ++i) write_stage(i);
    out_ << "</stages>\n<features>\n";
    for (int i = 0; i < features_; ++i) recipe_.lbp ? write_lbp_feature() : write_haar_feature();
    out_ << "</features>\n</cascade>\n</opencv_storage>\n";
    return out_.str();
  }

 private:
  // The stages of a chain start short, and their thresholds rise, as in a trained cascade.
  void write_stage(int index) {
    if (index % recipe_.chain_length == 0) {
      repeated_text_.clear();
      repeated_trees_ = 0;
    }
    out_ << "<_><weakClassifiers>\n";
    const auto start = static_cast<std::size_t>(out_.tellp());
    out_ << repeated_text_;
    int trees = random_.between((recipe_.most_trees + 1) / 2, recipe_.most_trees);
    if (recipe_.chain_length > 1) trees = std::min(trees, 3 + repeated_trees_);
    for (int i = 0; i < trees; ++i) write_tree(index < recipe_.stump_stages ? 1 : recipe_.most_nodes);
    const double threshold = recipe_.sums_at_threshold
                                 ? 0.25 * random_.between(-1, 0)
                                 : random_.real(-0.2, 0) + 0.1 * std::sqrt(repeated_trees_);
    repeated_text_ = out_.view().substr(start);
    repeated_trees_ += trees;
    // Loading takes the 1e-5 off again.
    out_ << "</weakClassifiers><stageThreshold>" << static_cast<float>(threshold) + 1e-5F
         << "</stageThreshold></_>\n";
  }

  void write_tree(int most_nodes) {
    // Two slots a node, for its children. Each later node takes a free slot of an earlier one.
    std::vector<int> children(2);
    const int nodes = random_.between((most_nodes + 1) / 2, most_nodes);
    for (int node = 1; node < nodes; ++node) {
      int slot = random_.between(recipe_.ladders ? 2 * node - 2 : 0, 2 * node - 1);
      while (children[slot] != 0) ++slot %= 2 * node;
      children[slot] = node;
      children.resize(children.size() + 2);
    }
    int leaves = 0;
    out_ << "<_><internalNodes>";
    for (std::size_t slot = 0; slot < children.size(); ++slot) {
      out_ << ' ' << (children[slot] != 0 ? children[slot] : -leaves++);
      if (slot % 2 == 1) write_test();
    }
    out_ << "</internalNodes><leafValues>";
    write_leaves(leaves);
    out_ << "</leafValues></_>\n";
  }

  void write_test() {
    out_ << ' ' << features_++;
    if (recipe_.lbp) {
      for (int i = 0; i < model::kSubsetWordsPerNode; ++i) out_ << ' ' << static_cast<int>(random_.bits());
    } else {
      out_ << ' ' << (random_.one_in(8) ? 0 : random_.real(-1e-3, 1e-3));
    }
  }

  // Their signs alternate, so that a stage's sums centre on 0. In a large tree they do so in threes, so that
  // some nodes have like leaves on both sides.
  void write_leaves(int count) {
    const double unit = random_.one_in(3) ? 0x1p-40 : 0.25;
    double sign = random_.one_in(2) ? 1 : -1;
    const int alike = count > 8 ? 3 : 1;
    for (int i = 0; i < count; ++i, sign = i % alike == 0 ? -sign : sign) {
      const double leaf = sign * (recipe_.sums_at_threshold ? unit : random_.real(0.3, 1));
      out_ << ' ' << (recipe_.grid_leaves ? std::round(256 * leaf) / 256 : leaf);
    }
  }

  void write_lbp_feature() {
    const int width = random_.between(1, recipe_.width / 3);
    const int height = random_.between(1, recipe_.height / 3);
    out_ << "<_><rect>" << random_.between(0, recipe_.width - 3 * width) << ' '
         << random_.between(0, recipe_.height - 3 * height) << ' ' << width << ' ' << height
         << "</rect></_>\n";
  }

  // The weights balance, so that a feature is near 0 whatever the brightness.
  void write_haar_feature() {
    const bool tilted = recipe_.tilted && random_.one_in(2);
    out_ << "<_><rects>";
    if (recipe_.fractional_weights) {
      write_unrelated_rects(tilted);
    } else if (recipe_.wide_features && !tilted) {
      write_equal_rects();
    } else {
      write_nested_rects(tilted);
    }
    out_ << "</rects><tilted>" << (tilted ? 1 : 0) << "</tilted></_>\n";
  }

  void write_unrelated_rects(bool tilted) {
    double weighted_area = 0;
    for (int left = random_.between(2, 3); left > 0; --left) {
      const Rect rect = random_rect(tilted, 1, 1);
      const double weight = left > 1 ? random_.real(-2, 2) : -weighted_area / (rect.width * rect.height);
      weighted_area += weight * rect.width * rect.height;
      write_rect(rect, weight);
    }
  }

  void write_equal_rects() {
    const Rect shape = random_rect(false, 1, 1);
    for (const int weight : {1, 1, -2}) {
      write_rect({random_.between(0, recipe_.width - shape.width),
                  random_.between(0, recipe_.height - shape.height), shape.width, shape.height},
                 weight);
    }
  }

  // As a trainer does: a grid of cells weighs -1, and one cell, or a diagonal of two, makes up for it.
  void write_nested_rects(bool tilted) {
    const int most_cells = tilted || std::min(recipe_.width, recipe_.height) < 6 ? 2 : 3;
    const int columns = random_.between(1, most_cells);
    const int rows = columns == 1 ? most_cells : (tilted || random_.one_in(2) ? 1 : columns);
    const Rect whole = random_rect(tilted, columns, rows);
    Rect cell{whole.x, whole.y, whole.width / columns, whole.height / rows};
    write_rect(whole, -1);
    if (columns == 2 && rows == 2) {
      write_rect(cell, 2);
      write_rect({cell.x + cell.width, cell.y + cell.height, cell.width, cell.height}, 2);
      return;
    }
    if (columns == 3) cell.x += cell.width;
    if (rows == 3) cell.y += cell.height;
    write_rect(cell, columns * rows);
  }

  // Its sides are multiples of `columns` and `rows`.
  Rect random_rect(bool tilted, int columns, int rows) {
    const int side = std::min(recipe_.width, recipe_.height);
    const int a = columns * random_.between(1, (tilted ? side - rows : recipe_.width) / columns);
    const int b = rows * random_.between(1, (tilted ? side - a : recipe_.height) / rows);
    return {random_.between(tilted ? b : 0, recipe_.width - a),
            random_.between(0, recipe_.height - b - (tilted ? a : 0)), a, b};
  }

  void write_rect(const Rect& rect, double weight) {
    out_ << "<_>" << rect.x << ' ' << rect.y << ' ' << rect.width << ' ' << rect.height << ' ' << weight
         << "</_>";
  }

  CascadeRecipe recipe_;
  Random random_;
  std::ostringstream out_;
  int features_ = 0;
  std::string repeated_text_;
  int repeated_trees_ = 0;
};

}  // namespace

CascadeRecipe random_recipe(std::uint32_t seed) {
  Random random(seed);
  const int longest_side = random.one_in(8) ? model::kMaxWindowSide : 40;
  const int most_nodes = random.one_in(4) ? 12 : 4;
  return {.width = random.between(3, longest_side),
          .height = random.between(3, longest_side),
          .stages = random.between(1, 9),
          .most_trees = random.one_in(6) ? 70 : random.between(1, 12),
          .most_nodes = random.one_in(2) ? 1 : random.between(2, most_nodes),
          .lbp = random.one_in(3),
          .tilted = random.one_in(2),
          .fractional_weights = random.one_in(3),
          .sums_at_threshold = random.one_in(3),
          .grid_leaves = random.one_in(3),
          .chain_length = random.one_in(2) ? 1 : random.between(2, 12),
          .stump_stages = random.one_in(3) ? random.between(1, 3) : 0,
          .wide_features = random.one_in(4)};
}

CascadeRecipe long_chain_recipe() {
  return {.stages = 16,
          .most_trees = 90,
          .most_nodes = 3,
          .grid_leaves = true,
          .chain_length = 16,
          .stump_stages = 5};
}

std::string random_cascade_xml(const CascadeRecipe& recipe, std::uint32_t seed) {
  return CascadeWriter(recipe, seed).write();
}

}  // namespace haar::test
