#include "kernels/cuda/plan/stage_code.hpp"

#include <bit>
#include <cstdlib>
#include <map>
#include <span>
#include <sstream>
#include <tuple>
#include <utility>

#include "kernels/cuda/plan/tile_layout.hpp"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::cuda {
namespace {

constexpr int kLbpCorners = 16;

class StageWriter {
 public:
  StageWriter(const model::Tables& cascade, int step)
      : cascade_(&cascade), layout_(make_tile_layout(needs_of(cascade), step, kLeastTileRows)) {
    out_.imbue(std::locale::classic());
  }

  void write_stages(const QuickCascade& quick, int first, int end) {
    line("mov.b32 votes, 0");
    if (end - first > 1) {
      out_ << "stages: .branchtargets stage" << first;
      for (int stage = first + 1; stage < end; ++stage) out_ << ", stage" << stage;
      line("");
      line("brx.idx.uni ", let("sub.s32", "stage", first), ", stages");
    }
    for (int index = first; index < end; ++index) {
      out_ << "stage" << index << ":\n";
      loaded_.clear();
      const QuickStage& stage = quick.stages[index];
      for (int node = stage.first_node; node < stage.first_node + stage.node_count; ++node)
        write_node(quick.nodes[node], node);
      line("bra.uni done");
    }
  }

  [[nodiscard]] std::string text() const {
    return numbered(".reg .b32 v<", values_ + 1) +
           numbered(">, unused;\n.reg .pred left<", Path::kOwnBit + 1) + ">, counts;\n" + out_.str() +
           "done:\n";
  }

 private:
  using Value = std::string;

  void line(const auto&... parts) { (out_ << ... << parts) << ";\n"; }

  // An instruction whose result goes to a new register.
  Value let(const char* operation, const auto&... operands) {
    Value result = numbered("v", values_++);
    out_ << operation << ' ' << result;
    ((out_ << ", " << operands), ...);
    line("");
    return result;
  }

  // A corner that several nodes share is loaded once, unless its register would be tied up for too long.
  Value corner(bool tilted, int x, int y) {
    auto& [value, last_use] = loaded_[{tilted, x, y}];
    if (++corners_ - last_use > kMostCornersBetweenUses || value.empty()) {
      const int bytes = layout_.offset(x, y) * static_cast<int>(sizeof(std::uint32_t));
      value = let("ld.shared.b32", numbered(tilted ? "[tilted+" : "[upright+", bytes) + "]");
    }
    last_use = corners_;
    return value;
  }

  static std::string numbered(std::string name, int number) { return name.append(std::to_string(number)); }
  static std::string outcome(int node) { return numbered("left", node % (Path::kOwnBit + 1)); }

  void write_node(const QuickNode& node, int index) {
    if (cascade_->kind == model::FeatureKind::haar) {
      write_haar_test(node, outcome(index));
    } else {
      write_lbp_test(index, outcome(index));
    }
    line("mov.pred counts, ", outcome(index));
    for (int bit = 0; bit < Path::kOwnBit; ++bit) {
      if ((node.path.nodes >> bit & 1) == 0) continue;
      line("and.pred counts, counts, ", (node.path.gone_left >> bit & 1) != 0 ? "" : "!",
           outcome(index - Path::kOwnBit + bit));
    }
    line("@counts add.s32 votes, votes, ", node.vote);
  }

  // Corners of one weight, whatever its sign, are summed before they are multiplied.
  void write_haar_test(const QuickNode& node, const std::string& goes_left) {
    std::map<int, Value> sums;
    for (const auto [x, y, weight] : std::span(node.corners).first(node.corner_count)) {
      Value& sum = sums.try_emplace(std::abs(weight), "0").first->second;
      sum = let(weight > 0 ? "add.s32" : "sub.s32", sum, corner(node.tilted, x, y));
    }
    Value feature = "0";
    for (const auto& [weight, sum] : sums) feature = let("mad.lo.s32", sum, weight, feature);
    const Value scaled = let("mul.rn.f32", let("cvt.rn.f32.s32", feature), "norm");
    line("setp.lt.f32 ", goes_left, ", ", scaled, ", ", let("mov.b32", std::bit_cast<int>(node.threshold)));
  }

  // The bits here are set where a cell is smaller than the centre, so they count from the subset's far end.
  void write_lbp_test(int index, const std::string& goes_left) {
    const model::Rect rect = cascade_->rects[index];
    std::array<std::array<Value, 4>, 3> belts;
    for (int x = 0; x < 4; ++x) {
      Value above = corner(false, rect.x + x * rect.width, rect.y);
      for (int y = 0; y < 3; ++y) {
        const Value below = corner(false, rect.x + x * rect.width, rect.y + (y + 1) * rect.height);
        belts[y][x] = let("sub.s32", below, std::exchange(above, below));
      }
    }
    const auto cell = [&](int x, int y) { return let("sub.s32", belts[y][x + 1], belts[y][x]); };
    const Value centre = cell(1, 1);
    Value word = "0";
    Value bit = "0";
    int cells = 0;
    for_each_outer_lbp_cell([&](int x, int y) {
      Value& smaller = cells++ < 3 ? word : bit;
      smaller = let("shf.l.wrap.b32", let("sub.s32", cell(x, y), centre), smaller, 1);
    });
    const Value texel = let("sub.s32", (index + 1) * model::kSubsetWordsPerNode - 1, word);
    line("tex.1d.v4.s32.s32 {", word, ", unused, unused, unused}, [subsets, {", texel, "}]");
    line("setp.lt.s32 ", goes_left, ", ", let("shl.b32", word, bit), ", 0");
  }

  const model::Tables* cascade_;
  TileLayout layout_;
  std::ostringstream out_;
  int values_ = 0;
  int corners_ = 0;
  std::map<std::tuple<bool, int, int>, std::pair<Value, int>> loaded_;
};

}  // namespace

int compiled_stage_count(const model::Tables& cascade, const QuickCascade& quick) {
  int count = 0;
  for (int corners = 0; const QuickStage& stage : quick.stages) {
    for (const QuickNode& node : std::span(quick.nodes).subspan(stage.first_node, stage.node_count))
      corners += cascade.kind == model::FeatureKind::haar ? std::max(node.corner_count, 1) : kLbpCorners;
    if (corners > kMostCompiledCorners) break;
    ++count;
  }
  return count;
}

std::string stage_code(const model::Tables& cascade, const QuickCascade& quick, int step, int first,
                       int end) {
  StageWriter writer(cascade, step);
  writer.write_stages(quick, first, end);
  return writer.text();
}

}  // namespace haar::kernels::cuda
