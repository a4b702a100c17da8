// A cascade as its file states it, before any check: what both XML formats are read into.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cascade/tables.hpp"

namespace haar::model {

struct DraftFeature {
  std::array<Rect, kRectsPerNode> rects{};
  Weights weights{};
  bool tilted = false;
};

// A child above 0 is a node of the same tree; any other is the tree's leaf number `-child`.
struct DraftNode {
  int left = 0;
  int right = 0;
  int feature = 0;
  float threshold = 0;
  std::array<std::uint32_t, kSubsetWordsPerNode> subset{};
};

struct DraftTree {
  std::vector<DraftNode> nodes;
  std::vector<float> leaves;
};

struct DraftStage {
  std::vector<DraftTree> trees;
  float threshold = 0;
};

struct Draft {
  FeatureKind kind = FeatureKind::haar;
  int window_width = 0;
  int window_height = 0;
  std::vector<DraftStage> stages;
  std::vector<DraftFeature> features;
};

}  // namespace haar::model
