// Turns the first stages of XML files into constants, for the kernels to compile in.

#include <algorithm>

#include "cascade/load.hpp"
#include "cascade/source_writer.hpp"
#include "kernels/cuda/plan/quick.hpp"
#include "kernels/cuda/plan/tile_layout.hpp"

namespace haar::kernels::cuda {

using model::write_fields;
using model::write_table;

void write(std::ostream& out, const Corner& c) { write_fields(out, c.x, c.y, c.weight); }
void write(std::ostream& out, const VoteBounds& b) { write_fields(out, b.reject_below, b.accept_from); }
void write(std::ostream& out, const QuickStage& s) {
  write_fields(out, s.first_node, s.node_count, s.bounds, s.keeps_votes);
}
void write(std::ostream& out, const QuickNode& n) {
  write_fields(out, n.corners, n.corner_count, n.tilted, n.threshold, n.left_vote, n.right_vote, n.parent,
               n.is_left_child);
}

namespace {

void write_stages(std::ostream& out, std::span<const std::string> types_and_files) {
  out << "#pragma once\n#include <tuple>\n#include \"kernels/cuda/plan/quick.hpp\"\n"
      << "#include \"kernels/cuda/plan/tile_layout.hpp\"\nnamespace haar::kernels::cuda {\n";
  std::string types;
  for (std::size_t i = 0; i + 1 < types_and_files.size(); i += 2) {
    const auto tables = model::load_file(types_and_files[i + 1]);
    std::optional<QuickHaar> quick = to_quick_haar(*tables);
    if (!quick) throw std::runtime_error(types_and_files[i + 1] + " has no quick form");
    std::erase_if(quick->stages, [](const QuickStage& stage) {
      return stage.first_node + stage.node_count > kCompiledNodes;
    });
    quick->nodes.resize(
        quick->stages.empty() ? 0 : end_node(*tables, static_cast<int>(quick->stages.size()) - 1));
    const TileNeeds needs = needs_of(*tables);
    out << "struct " << types_and_files[i] << " {\nstatic constexpr TileNeeds kNeeds";
    write_fields(out, needs.window_width, needs.window_height, needs.tilted, needs.contrast, needs.votes);
    out << ";\nstatic constexpr bool kHasTrees = " << (tables->max_tree_nodes > 1) << ";\n";
    write_table(out, "QuickStage", "kStages", quick->stages);
    write_table(out, "QuickNode", "kNodes", quick->nodes);
    out << "};\n";
    types += (i == 0 ? "" : ", ") + types_and_files[i];
  }
  out << "using CompiledCascades = std::tuple<" << types << ">;\n}\n";
}

}  // namespace
}  // namespace haar::kernels::cuda

int main(int argc, char** argv) {
  return haar::model::generate(argc, argv, haar::kernels::cuda::write_stages);
}
