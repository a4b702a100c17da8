// Hits of one size form a layer. A layer is cut into bands of rows and each band into cells, so small
// that all hits of a cell are connected. Sweeps then compare only the cells that could touch.
#include "detector/group/components.hpp"

#include <algorithm>
#include <numeric>

namespace haar {
namespace {

struct Interval {
  int low;
  int high;

  [[nodiscard]] bool contains(int value) const { return value >= low && value <= high; }
};

struct Point {
  int x;
  int y;
  int hit;
};

// A band, with its rows and its cells; or a cell, with its columns and its points.
struct Slice {
  Interval extent;
  int begin;
  int end;
};

struct Layer {
  Size size;
  int first_band;
  int end_band;
};

// The shifts from one hit to another that keep both pairs of edges within the tolerance.
Interval allowed_shifts(int length, int other_length, int tolerance) {
  const int growth = other_length - length;
  return {-tolerance - std::min(growth, 0), tolerance - std::max(growth, 0)};
}

// Calls `visit` with each pair of slices that one of the shifts makes overlap. Both lists ascend.
template <class Visit>
void for_each_overlap(std::span<const Slice> slices, std::span<const Slice> others, Interval shifts,
                      Visit visit) {
  auto first = others.begin();
  for (const Slice& slice : slices) {
    while (first != others.end() && first->extent.high < slice.extent.low + shifts.low) ++first;
    for (auto other = first; other != others.end() && other->extent.low <= slice.extent.high + shifts.high;
         ++other) {
      visit(slice, *other);
    }
  }
}

class Components {
 public:
  Components(std::span<const Detection> hits, double eps) : eps_(eps) {
    points_.reserve(hits.size());
    cells_.reserve(hits.size());
    for (const Detection& hit : hits)
      points_.push_back({hit.box.x, hit.box.y, static_cast<int>(points_.size())});
    for (int begin = 0; begin < std::ssize(hits);) begin = add_layer(hits, begin);

    parents_.resize(cells_.size());
    std::ranges::iota(parents_, 0);
    for (auto layer = layers_.begin(); layer != layers_.end(); ++layer) {
      for (auto other = layer; other != layers_.end(); ++other) connect(*layer, *other);
    }
  }

  std::vector<int> labels() {
    std::vector<int> labels(points_.size());
    for (const Slice& cell : cells_) {
      const int root = root_of(cell);
      for (const Point& point : points_of(cell)) labels[point.hit] = root;
    }
    std::vector<int> number_of_root(cells_.size(), -1);
    int count = 0;
    for (int& label : labels) {
      if (number_of_root[label] < 0) number_of_root[label] = count++;
      label = number_of_root[label];
    }
    return labels;
  }

 private:
  // It is negative, and so connects nothing, where `eps` or the sizes are.
  [[nodiscard]] int tolerance(Size a, Size b) const {
    const double exact = eps_ * (std::min(a.width, b.width) + std::min(a.height, b.height)) * 0.5;
    return exact >= 0 ? static_cast<int>(std::min(exact, kMaxMargin)) : -1;
  }

  // Takes hits while their size stays and their rows ascend. Returns where it stopped.
  int add_layer(std::span<const Detection> hits, int begin) {
    const Size size{hits[begin].box.width, hits[begin].box.height};
    const auto continues_layer = [&](int i) {
      return i < std::ssize(hits) && Size{hits[i].box.width, hits[i].box.height} == size &&
             hits[i].box.y >= hits[i - 1].box.y;
    };
    const int reach = tolerance(size, size);
    const int first_band = static_cast<int>(bands_.size());
    for (bool has_more = true; has_more; has_more = continues_layer(begin)) {
      int end = begin + 1;
      while (continues_layer(end) && hits[end].box.y <= hits[begin].box.y + reach) ++end;
      add_band(begin, end, reach);
      begin = end;
    }
    layers_.push_back({size, first_band, static_cast<int>(bands_.size())});
    return begin;
  }

  void add_band(int begin, int end, int reach) {
    const Interval rows{points_[begin].y, points_[end - 1].y};
    const int first_cell = static_cast<int>(cells_.size());
    std::ranges::sort(points_.begin() + begin, points_.begin() + end, {}, &Point::x);
    while (begin < end) {
      int cell_end = begin + 1;
      while (cell_end < end && points_[cell_end].x <= points_[begin].x + reach) ++cell_end;
      cells_.push_back({{points_[begin].x, points_[cell_end - 1].x}, begin, cell_end});
      begin = cell_end;
    }
    bands_.push_back({rows, first_cell, static_cast<int>(cells_.size())});
  }

  void connect(const Layer& layer, const Layer& other) {
    const int reach = tolerance(layer.size, other.size);
    const Interval dx = allowed_shifts(layer.size.width, other.size.width, reach);
    const Interval dy = allowed_shifts(layer.size.height, other.size.height, reach);
    if (dx.low > dx.high || dy.low > dy.high) return;
    for_each_overlap(bands_of(layer), bands_of(other), dy, [&](const Slice& band, const Slice& other_band) {
      if (other_band.begin < band.begin) return;  // Within a layer, each pair of bands comes up twice.
      for_each_overlap(cells_of(band), cells_of(other_band), dx,
                       [&](const Slice& cell, const Slice& other_cell) {
                         if (&cell == &other_cell) return;
                         const int root = root_of(cell);
                         const int other_root = root_of(other_cell);
                         if (root != other_root && touch(cell, other_cell, dx, dy)) {
                           parents_[std::max(root, other_root)] = std::min(root, other_root);
                         }
                       });
    });
  }

  [[nodiscard]] bool touch(const Slice& cell, const Slice& other, Interval dx, Interval dy) const {
    for (const Point& from : points_of(cell)) {
      for (const Point& to : points_of(other)) {
        if (dx.contains(to.x - from.x) && dy.contains(to.y - from.y)) return true;
      }
    }
    return false;
  }

  int root_of(const Slice& cell) {
    auto index = static_cast<int>(&cell - cells_.data());
    while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
    return index;
  }

  [[nodiscard]] std::span<const Slice> bands_of(const Layer& layer) const {
    return {bands_.begin() + layer.first_band, bands_.begin() + layer.end_band};
  }
  [[nodiscard]] std::span<const Slice> cells_of(const Slice& band) const {
    return {cells_.begin() + band.begin, cells_.begin() + band.end};
  }
  [[nodiscard]] std::span<const Point> points_of(const Slice& cell) const {
    return {points_.begin() + cell.begin, points_.begin() + cell.end};
  }

  double eps_;
  std::vector<Point> points_;
  std::vector<Slice> cells_;
  std::vector<Slice> bands_;
  std::vector<Layer> layers_;
  std::vector<int> parents_;  // By cell: a union-find forest.
};

}  // namespace

std::vector<int> label_components(std::span<const Detection> hits, double eps) {
  return Components(hits, eps).labels();
}

}  // namespace haar
