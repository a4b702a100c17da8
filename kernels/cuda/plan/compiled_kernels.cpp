#include "kernels/cuda/plan/compiled_kernels.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "kernels/cuda/blank_kernels.hpp"
#include "kernels/cuda/builtin_nodes.hpp"
#include "kernels/cuda/plan/stage_code.hpp"

namespace haar::kernels::cuda {
namespace {

// A blank is a name between backticks, which PTX has no use for.
std::string fill_blanks(std::string_view text, const std::map<std::string_view, std::string>& values) {
  std::string filled;
  for (std::size_t open = text.find('`'); open != std::string_view::npos; open = text.find('`')) {
    const std::size_t close = text.find('`', open + 1);
    filled.append(text.substr(0, open)).append(values.at(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
  return filled.append(text);
}

}  // namespace

int find_builtin_code(const model::Tables& cascade, const PackedCascade& packed) {
  if (packed.method != Method::haar) return -1;
  const QuickCascade& quick = packed.quick;
  const auto matches = [&](const BuiltinNodes& builtin) {
    return needs_of(cascade) == builtin.needs && has_trees(cascade) == builtin.has_trees &&
           builtin.stage_sizes.size() <= quick.stages.size() &&
           std::ranges::equal(builtin.stage_sizes, std::span(quick.stages).first(builtin.stage_sizes.size()),
                              {}, {}, &QuickStage::node_count) &&
           std::ranges::equal(builtin.nodes, std::span(quick.nodes).first(builtin.nodes.size()));
  };
  const auto* match = std::ranges::find_if(kBuiltinNodes, matches);
  return match == kBuiltinNodes.end() ? -1 : static_cast<int>(match - kBuiltinNodes.begin());
}

std::string kernel_text(const model::Tables& cascade, const QuickCascade& quick, Method method,
                        int generation) {
  const int stages = compiled_stage_count(cascade, quick);
  const auto code = [&](int step, int first, int end) {
    return stage_code(cascade, quick, step, first, end);
  };
  const auto number = [](auto value) { return std::to_string(static_cast<int>(value)); };
  const TileNeeds needs = needs_of(cascade);
  return fill_blanks(generation >= 8 ? kBlankKernel80 : kBlankKernel75,
                     {{"method", number(method)},
                      {"window_width", number(needs.window_width)},
                      {"window_height", number(needs.window_height)},
                      {"has_tilted", number(needs.tilted)},
                      {"carries_votes", number(needs.votes)},
                      {"has_trees", number(has_trees(cascade))},
                      {"stage_count", number(stages)},
                      {"first_stage_1", code(1, 0, 1)},
                      {"first_stage_2", code(2, 0, 1)},
                      {"later_stages_1", code(1, 1, stages)},
                      {"later_stages_2", code(2, 1, stages)}});
}

}  // namespace haar::kernels::cuda
