#include "cascade/flatten.hpp"

#include <algorithm>
#include <format>
#include <string>
#include <tuple>
#include <utility>

#include "cascade/error.hpp"

namespace haar::model {
namespace {

// OpenCV lowers every stage's threshold by this much when it loads a cascade.
constexpr float kThresholdSlack = 1e-5F;

[[noreturn]] void throw_damaged(const std::string& cause) {
  throw LoadError(cause + "; the file is damaged, so get a fresh copy or train it again");
}

bool rect_fits(const Rect& rect, FeatureKind kind, bool tilted, int width, int height) {
  const auto [x, y, a, b] = std::array<std::int64_t, 4>{rect.x, rect.y, rect.width, rect.height};
  if (std::min({x, y, a, b}) < 0) return false;
  if (kind == FeatureKind::lbp) return x + 3 * a <= width && y + 3 * b <= height;
  if (tilted) return x >= b && x + a <= width && y + a + b <= height;
  return x + a <= width && y + b <= height;
}

auto first_feature_outside(const Draft& draft, int width, int height) {
  return std::ranges::find_if_not(draft.features, [&](const DraftFeature& feature) {
    return std::ranges::all_of(feature.rects, [&](const Rect& rect) {
      return rect_fits(rect, draft.kind, feature.tilted, width, height);
    });
  });
}

void check_window_and_features(const Draft& draft) {
  const int width = draft.window_width;
  const int height = draft.window_height;
  const std::string window = std::format("{}x{}", width, height);
  if (std::min(width, height) < 3 || std::max(width, height) > kMaxWindowSide) {
    throw LoadError(std::format(
        "its window is {}, but each side must be from 3 to {} pixels; train it with such a window", window,
        kMaxWindowSide));
  }
  const auto outside = first_feature_outside(draft, width, height);
  if (outside == draft.features.end()) return;
  const std::string cause =
      std::format("feature {} leaves the {} window", outside - draft.features.begin(), window);
  const auto [swapped_width, swapped_height] = std::pair(height, width);
  if (first_feature_outside(draft, swapped_width, swapped_height) == draft.features.end()) {
    throw LoadError(cause + "; width and height look swapped, so exchange them in the file");
  }
  throw_damaged(cause);
}

bool has_feature(const Draft& draft, const DraftNode& node) {
  return node.feature >= 0 && node.feature < std::ssize(draft.features);
}

// Two features may be equal under different numbers.
bool is_same_node(const Draft& draft, const DraftNode& known, const DraftNode& node) {
  if (!has_feature(draft, known) || !has_feature(draft, node)) return false;
  const auto content = [&](const DraftNode& of) {
    const DraftFeature& feature = draft.features[of.feature];
    return std::tie(of.left, of.right, of.threshold, of.subset, feature.rects, feature.weights,
                    feature.tilted);
  };
  return content(known) == content(node);
}

bool continues(const Draft& draft, const DraftStage& stage, const DraftStage& previous) {
  const auto is_same_tree = [&](const DraftTree& known, const DraftTree& tree) {
    return known.leaves == tree.leaves &&
           std::ranges::equal(known.nodes, tree.nodes, [&](const DraftNode& first, const DraftNode& second) {
             return is_same_node(draft, first, second);
           });
  };
  return stage.trees.size() > previous.trees.size() &&
         std::equal(previous.trees.begin(), previous.trees.end(), stage.trees.begin(), is_same_tree);
}

class OwnedTables {
 public:
  explicit OwnedTables(const Draft& draft) {
    const auto is_stump = [](const DraftTree& tree) { return tree.nodes.size() == 1; };
    all_stumps_ = std::ranges::all_of(
        draft.stages, [&](const DraftStage& stage) { return std::ranges::all_of(stage.trees, is_stump); });
    for (const DraftStage* previous = nullptr; const DraftStage& stage : draft.stages) {
      const bool repeats = previous != nullptr && continues(draft, stage, *previous);
      add_stage(draft, stage, repeats ? previous->trees.size() : 0);
      previous = &stage;
    }

    tables_.kind = draft.kind;
    tables_.window_width = draft.window_width;
    tables_.window_height = draft.window_height;
    tables_.stages = stages_;
    tables_.roots = roots_;
    tables_.nodes = nodes_;
    tables_.leaves = leaves_;
    tables_.rects = rects_;
    tables_.weights = weights_;
    tables_.subsets = subsets_;
  }

  [[nodiscard]] const Tables& tables() const { return tables_; }

 private:
  void add_stage(const Draft& draft, const DraftStage& stage, std::size_t repeated_trees) {
    if (stage.trees.empty()) throw_damaged(std::format("stage {} has no trees", stages_.size()));
    stages_.push_back({.first_tree = static_cast<int>(roots_.size() - repeated_trees),
                       .tree_count = static_cast<int>(stage.trees.size()),
                       .first_node = static_cast<int>(nodes_.size()),
                       .threshold = stage.threshold - kThresholdSlack});
    for (const DraftTree& tree : std::span(stage.trees).subspan(repeated_trees)) add_tree(draft, tree);
  }

  // Walks the tree breadth first, which puts parents first and finds any cycle.
  void add_tree(const Draft& draft, const DraftTree& tree) {
    const int root = static_cast<int>(nodes_.size());
    roots_.push_back(root);
    if (tree.nodes.empty()) throw_bad_tree("has no nodes");
    if (tree.leaves.size() != tree.nodes.size() + 1) {
      throw_bad_tree(
          std::format("has {} leaves where its nodes need {}", tree.leaves.size(), tree.nodes.size() + 1));
    }
    std::vector<int> visit_order{0};
    std::vector<bool> visited(tree.nodes.size());
    const auto add_child = [&](int child) {
      if (child <= 0) {
        if (child <= -std::ssize(tree.leaves)) throw_bad_tree("names a leaf that it does not have");
        leaves_.push_back(tree.leaves[-child]);
        return ~static_cast<int>(leaves_.size() - 1);
      }
      if (child >= std::ssize(tree.nodes)) throw_bad_tree("names a node that it does not have");
      if (visited[child]) throw_bad_tree("has a cycle or reaches a node twice");
      visited[child] = true;
      visit_order.push_back(child);
      return root + static_cast<int>(visit_order.size() - 1);
    };
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next < visit_order.size(); ++next) {
      const DraftNode& node = tree.nodes[visit_order[next]];
      // OpenCV does not read the children in a cascade of stumps.
      const int left = add_child(all_stumps_ ? 0 : node.left);
      const int right = add_child(all_stumps_ ? -1 : node.right);
      add_node(draft, node, left, right);
    }
    tables_.max_tree_nodes = std::max(tables_.max_tree_nodes, static_cast<int>(visit_order.size()));
  }

  void add_node(const Draft& draft, const DraftNode& node, int left, int right) {
    if (!has_feature(draft, node)) {
      throw_bad_tree(
          std::format("uses feature {}, but there are {} features", node.feature, draft.features.size()));
    }
    const DraftFeature& feature = draft.features[node.feature];
    nodes_.push_back({left, right, node.threshold, feature.tilted ? 1 : 0});
    tables_.has_tilted |= feature.tilted;
    if (draft.kind == FeatureKind::haar) {
      rects_.append_range(feature.rects);
      weights_.push_back(feature.weights);
    } else {
      rects_.push_back(feature.rects[0]);
      subsets_.append_range(node.subset);
    }
  }

  [[noreturn]] void throw_bad_tree(const std::string& fault) const {
    throw_damaged(std::format("tree {} of stage {} {}", roots_.size() - 1 - stages_.back().first_tree,
                              stages_.size() - 1, fault));
  }

  bool all_stumps_ = false;
  std::vector<Stage> stages_;
  std::vector<int> roots_;
  std::vector<Node> nodes_;
  std::vector<float> leaves_;
  std::vector<Rect> rects_;
  std::vector<Weights> weights_;
  std::vector<std::uint32_t> subsets_;
  Tables tables_;
};

}  // namespace

std::shared_ptr<const Tables> flatten(const Draft& draft) {
  if (draft.stages.empty()) throw LoadError("the cascade has no stages; let its training finish a stage");
  check_window_and_features(draft);
  const auto owner = std::make_shared<const OwnedTables>(draft);
  return {owner, &owner->tables()};
}

}  // namespace haar::model
