#include "kernels/simd/plan/edges.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "kernels/simd/plan/features.hpp"

namespace haar::kernels::simd {
namespace {

struct Edge {
  std::pair<int, int> belt;  // The offsets of its top and bottom.
  int shift = 0;
  std::int64_t weight = 0;
};

Edge edge_of(const model::Rect& rect, int x, std::int64_t weight, const Layout& layout) {
  const int shift = layout.columns[rect.x + x] % kEdgeLanes;
  const auto row = [&](int y) { return layout.offset({rect.x + x, rect.y + y}, false) - shift; };
  return {{row(0), row(rect.height)}, shift, weight};
}

// The products may wrap, as their sum fits.
void place(std::span<const Edge> edges, std::size_t first, Edges& into) {
  for (const Edge& edge : edges) {
    into.shifts.at(first) = Constant(edge.shift);
    into.weights.at(first++) = Constant(static_cast<std::int16_t>(edge.weight));
  }
}

std::span<const Edge> first_belt(std::span<const Edge> edges) {
  return edges.first(edges.empty() ? 0 : std::ranges::count(edges, edges[0].belt, &Edge::belt));
}

std::optional<Edges> as_checkers(const model::Rect& whole, std::int64_t weight, const Layout& layout) {
  const std::array edges{edge_of(whole, 0, weight, layout),
                         edge_of(whole, whole.width / 2, -2 * weight, layout),
                         edge_of(whole, whole.width, weight, layout)};
  if (first_belt(edges).size() < edges.size()) return std::nullopt;
  const auto [top, bottom] = edges[0].belt;
  Edges found{
      .form = Edges::checkers, .rows = {top, (top + bottom) / 2, bottom}, .shifts = {}, .weights = {}};
  place(edges, 0, found);
  return found;
}

std::optional<Edges> as_belts(std::span<const Edge> edges) {
  const std::span first = first_belt(edges);
  const std::span second = edges.subspan(first.size());
  const std::size_t most = second.empty() ? 4 : 2;
  if (first.empty() || first.size() > most || second.size() > most ||
      first_belt(second).size() < second.size())
    return std::nullopt;
  Edges found{.form = second.empty() ? Edges::one_belt : Edges::two_belts,
              .rows = {edges.front().belt.first, edges.front().belt.second, edges.back().belt.first,
                       edges.back().belt.second},
              .shifts = {},
              .weights = {}};
  place(first, 0, found);
  place(second, 2, found);
  return found;
}

}  // namespace

std::optional<Edges> find_edges(const model::Tables& cascade, int node, int gain, const Layout& layout) {
  const std::span rects =
      cascade.rects.subspan(std::size_t{model::kRectsPerNode} * node, model::kRectsPerNode);
  const auto& weights = cascade.weights[node].of_rect;
  if (const int sign = checkers_sign(rects, weights); sign != 0)
    return as_checkers(rects[0], std::int64_t{sign} * gain, layout);

  std::vector<Edge> edges;
  edges.reserve(2 * rects.size());
  const auto add = [&](const Edge& edge) {
    const auto twin = std::ranges::find_if(
        edges, [&](const Edge& other) { return other.belt == edge.belt && other.shift == edge.shift; });
    if (twin == edges.end()) {
      edges.push_back(edge);
    } else {
      twin->weight += edge.weight;
    }
  };
  for (std::size_t i = 0; i < rects.size(); ++i) {
    const std::int64_t weight = static_cast<std::int64_t>(weights.at(i)) * gain;
    if (weight == 0) continue;
    add(edge_of(rects[i], 0, -weight, layout));
    add(edge_of(rects[i], rects[i].width, weight, layout));
  }
  std::ranges::sort(edges, {}, &Edge::belt);
  return as_belts(edges);
}

}  // namespace haar::kernels::simd
