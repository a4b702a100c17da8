// Turns the first stages of XML files into constants, for the kernels to compile in.

#include <algorithm>

#include "cascade/load.hpp"
#include "cascade/source_writer.hpp"
#include "kernels/cuda/plan/quick.hpp"

namespace haar::model {

void write(std::ostream& out, const Corner& c) { write_fields(out, c.x, c.y, c.weight); }
void write(std::ostream& out, const VoteBounds& b) { write_fields(out, b.reject_below, b.accept_from); }
void write(std::ostream& out, const QuickStage& s) {
  write_fields(out, s.first_node, s.node_count, s.bounds);
}
void write(std::ostream& out, const QuickNode& n) {
  write_fields(out, n.corners, n.corner_count, n.tilted, n.threshold, n.left_vote, n.right_vote, n.parent,
               n.is_left_child);
}

namespace {

// The most that any kernel may compile in.
constexpr std::size_t kCompiledStages = 12;

void write_stages(std::ostream& out, std::span<const std::string> types_and_files) {
  out << "#pragma once\n#include <tuple>\n#include \"kernels/cuda/plan/quick.hpp\"\nnamespace haar::model "
         "{\n";
  std::string types;
  for (std::size_t i = 0; i + 1 < types_and_files.size(); i += 2) {
    const auto tables = load_file(types_and_files[i + 1]);
    std::optional<QuickHaar> quick = to_quick_haar(*tables);
    if (!quick) throw std::runtime_error(types_and_files[i + 1] + " has no quick form");
    quick->stages.resize(std::min(quick->stages.size(), kCompiledStages));
    quick->nodes.resize(quick->stages.back().first_node + quick->stages.back().node_count);
    out << "struct " << types_and_files[i] << " {\n";
    out << "static constexpr int kWindowWidth = " << tables->window_width << ";\n";
    out << "static constexpr int kWindowHeight = " << tables->window_height << ";\n";
    write_table(out, "QuickStage", "kStages", quick->stages);
    write_table(out, "QuickNode", "kNodes", quick->nodes);
    out << "};\n";
    types += (i == 0 ? "" : ", ") + types_and_files[i];
  }
  out << "using CompiledCascades = std::tuple<" << types << ">;\n}\n";
}

}  // namespace
}  // namespace haar::model

int main(int argc, char** argv) { return haar::model::generate(argc, argv, haar::model::write_stages); }
