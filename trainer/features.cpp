#include "trainer/features.hpp"

#include <algorithm>
#include <array>

namespace haar::trainer {
namespace {

constexpr Shape kLbp{Shape::lbp, 3, 3, {}};
constexpr std::array<Shape, 5> kBasicShapes{{{Shape::part, 2, 1, {1, 0, 1, 1}},
                                             {Shape::part, 1, 2, {0, 1, 1, 1}},
                                             {Shape::part, 3, 1, {1, 0, 1, 1}},
                                             {Shape::part, 1, 3, {0, 1, 1, 1}},
                                             {Shape::checkers, 2, 2, {}}}};
constexpr std::array<Shape, 3> kFurtherShapes{{{Shape::part, 4, 1, {1, 0, 2, 1}},
                                               {Shape::part, 1, 4, {0, 1, 1, 2}},
                                               {Shape::part, 3, 3, {1, 1, 1, 1}}}};
constexpr Shape kPair{Shape::pair, 1, 1, {}};
constexpr int kPairsAmongShapes = 3;  // There are many more of them to choose from.

model::Rect rect_of(const Feature& feature, const model::Rect& cells) {
  const auto [x, y, a, b] = feature.cell;
  const int along = cells.x * a;
  const int down = cells.y * b;
  return {feature.tilted ? x + along - down : x + along, feature.tilted ? y + along + down : y + down,
          cells.width * a, cells.height * b};
}

}  // namespace

FeaturePool::FeaturePool(const Recipe& recipe) : recipe_(&recipe) {
  if (recipe.kind() == model::FeatureKind::lbp) {
    shapes_ = {&kLbp};
    return;
  }
  for (const Shape& shape : kBasicShapes) shapes_.push_back(&shape);
  if (recipe.options.classic && recipe.options.classic->basic_shapes) return;
  for (const Shape& shape : kFurtherShapes) shapes_.push_back(&shape);
  if (!recipe.options.classic) shapes_.insert(shapes_.end(), kPairsAmongShapes, &kPair);
}

Feature FeaturePool::draw(Random& random) const {
  const auto [width, height] = recipe_->window();
  while (true) {
    const Shape* shape = shapes_[random.below(shapes_.size())];
    // Small cells have more places, so they are drawn more often.
    const auto side = [&](int longest) {
      const int first = random.below(longest);
      return 1 + std::min(first, random.below(longest));
    };
    const int apart = shape->kind == Shape::pair ? 2 : 1;
    Feature feature{
        shape, recipe_->has_tilted() && shape->kind == Shape::part && random.chance(0.5), {}, 0, 0};
    const int a = feature.cell.width = side(width / shape->columns / apart);
    const int b = feature.cell.height = side(height / shape->rows / apart);
    feature.cell.x = random.below(feature.tilted ? width : width - a * shape->columns + 1);
    feature.cell.y = random.below(height - b * shape->rows + 1);
    if (shape->kind == Shape::pair) {
      feature.partner_x = static_cast<int>(random.bell(width / 5.0));
      feature.partner_y = static_cast<int>(random.bell(height / 5.0));
    }
    if (fits(feature)) return feature;
  }
}

Feature FeaturePool::vary(const Feature& feature, Random& random) const {
  constexpr int kTries = 8;
  for (int i = 0; i < kTries; ++i) {
    Feature near = feature;
    const std::array numbers{&near.cell.x,      &near.cell.y,    &near.cell.width,
                             &near.cell.height, &near.partner_x, &near.partner_y};
    for (int changes = 1 + random.below(3); changes > 0; --changes) {
      int& number = *numbers.at(random.below(feature.shape->kind == Shape::pair ? 6 : 4));
      number += random.chance(0.5) ? 1 : -1;
    }
    if (fits(near)) return near;
  }
  return feature;
}

bool FeaturePool::fits(const Feature& feature) const {
  if (std::min(feature.cell.width, feature.cell.height) < 1) return false;
  const auto is_inside = [&](const model::Rect& rect) {
    return std::ranges::all_of(corners_of(rect, feature.tilted), [&](const auto& corner) {
      const auto [x, y] = corner;
      return x >= 0 && y >= 0 && x <= recipe_->window().width && y <= recipe_->window().height;
    });
  };
  return is_inside(rect_of(feature, {0, 0, feature.shape->columns, feature.shape->rows})) &&
         (feature.shape->kind != Shape::pair || is_inside(drafted(feature).rects[1]));
}

model::DraftFeature FeaturePool::drafted(const Feature& feature) {
  const Shape& shape = *feature.shape;
  const model::Rect whole = rect_of(feature, {0, 0, shape.columns, shape.rows});
  switch (shape.kind) {
    case Shape::lbp:
      return {{feature.cell}};
    case Shape::checkers:
      return {{whole, feature.cell, rect_of(feature, {1, 1, 1, 1})}, {{-1, 2, 2}}};
    case Shape::pair:
      return {{whole, {whole.x + feature.partner_x, whole.y + feature.partner_y, whole.width, whole.height}},
              {{-1, 1}}};
    default:
      const int weight = shape.columns * shape.rows / (shape.cells.width * shape.cells.height);
      return {{whole, rect_of(feature, shape.cells)}, {{-1, static_cast<float>(weight)}}, feature.tilted};
  }
}

kernels::train::Probe FeaturePool::probe(const Feature& feature) const {
  const auto [width, height] = recipe_->window();
  const auto place = [&](int x, int y) {
    return static_cast<std::uint16_t>((feature.tilted ? recipe_->plane_words() : 0) + y * (width + 1) + x);
  };
  if (feature.shape->kind == Shape::lbp) {
    const auto [x, y, a, b] = feature.cell;
    return {{place(x, y), place(a, 0), place(0, b)}, {}, 0};
  }
  const model::DraftFeature draft = drafted(feature);
  kernels::train::Probe probe{};
  for (std::size_t i = 0; i < draft.rects.size(); ++i) {
    probe.weights.at(i) = static_cast<std::int8_t>(draft.weights.of_rect.at(i));
    std::ranges::transform(corners_of(draft.rects.at(i), feature.tilted), &probe.corners.at(4 * i),
                           [&](model::Point corner) { return place(corner.x, corner.y); });
  }
  // The pixels that count negatively: those of the first rectangle that no other covers.
  const auto pixels = [&](int i) { return pixels_in(draft.rects.at(i), feature.tilted); };
  const int negative = feature.shape->kind == Shape::pair ? pixels(0) : pixels(0) - pixels(1) - pixels(2);
  const model::Rect inner = kernels::contrast_rect(width, height);
  probe.scale = static_cast<float>(inner.width * inner.height) / static_cast<float>(negative);
  return probe;
}

}  // namespace haar::trainer
