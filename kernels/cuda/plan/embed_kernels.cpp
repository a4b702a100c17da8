// Writes the headers that the CUDA backend needs from the build. The output's name says which:
//   builtin_code.cuh    the first stages of XML files, for nvcc to compile in
//   builtin_nodes.hpp   their nodes, by which the host recognises them
//   blank_kernels.hpp   PTX files as strings

#include <filesystem>
#include <sstream>

#include "cascade/load.hpp"
#include "cascade/source_writer.hpp"
#include "kernels/cuda/plan/stage_code.hpp"
#include "kernels/cuda/plan/tile_layout.hpp"

namespace haar::kernels::cuda {

using model::write_fields;
using model::write_table;

void write(std::ostream& out, const TileNeeds& n) {
  write_fields(out, n.window_width, n.window_height, n.tilted, n.contrast, n.votes);
}
void write(std::ostream& out, const Corner& c) { write_fields(out, c.x, c.y, c.weight); }
void write(std::ostream& out, const Path& p) { write_fields(out, +p.nodes, +p.gone_left); }
void write(std::ostream& out, const QuickNode& n) {
  write_fields(out, n.vote, n.path, n.tilted, n.threshold, n.corner_count, n.corners);
}

namespace {

using NamesAndFiles = std::span<const std::string>;

void for_each_cascade(NamesAndFiles inputs, const auto& write_one) {
  for (std::size_t i = 0; i + 1 < inputs.size(); i += 2) {
    const auto tables = model::load_file(inputs[i + 1]);
    const QuickCascade quick = to_quick(*tables);
    write_one(inputs[i], *tables, quick, compiled_stage_count(*tables, quick));
  }
}

void write_code(std::ostream& out, NamesAndFiles inputs) {
  out << "#include <tuple>\n#include \"kernels/cuda/stages/compiled_stages.cuh\"\nnamespace "
         "haar::kernels::cuda {\n";
  std::string types;
  for_each_cascade(inputs, [&](const std::string& name, const model::Tables& tables,
                               const QuickCascade& quick, int stages) {
    out << "struct " << name << " {\nstatic HAAR_DEVICE TileNeeds needs() { return ";
    write(out, needs_of(tables));
    out << "; }\nstatic HAAR_DEVICE bool has_trees() { return " << has_trees(tables)
        << "; }\nstatic HAAR_DEVICE int stage_count() { return " << stages << "; }\n";
    for (const int step : {1, 2}) {
      out << "HAAR_STAGE_CODE(first_stage_" << step << ", R\"(" << stage_code(tables, quick, step, 0, 1)
          << ")\")\n"
          << "HAAR_STAGE_CODE(later_stages_" << step << ", R\"(" << stage_code(tables, quick, step, 1, stages)
          << ")\")\n";
    }
    out << "};\n";
    types += (types.empty() ? "" : ", ") + name;
  });
  out << "using BuiltinCode = std::tuple<" << types << ">;\n}\n";
}

void write_nodes(std::ostream& out, NamesAndFiles inputs) {
  out << "#include \"kernels/cuda/plan/quick.hpp\"\n#include \"kernels/cuda/plan/tile_layout.hpp\"\n"
      << "namespace haar::kernels::cuda {\nstruct BuiltinNodes { TileNeeds needs; bool has_trees; "
      << "std::span<const int> stage_sizes; std::span<const QuickNode> nodes; };\n";
  std::ostringstream list;
  list << std::boolalpha;
  for_each_cascade(inputs, [&](const std::string& name, const model::Tables& tables,
                               const QuickCascade& quick, int stages) {
    std::vector<int> sizes;
    for (const QuickStage& stage : std::span(quick.stages).first(stages)) sizes.push_back(stage.node_count);
    write_table(out, "int", "kSizesOf" + name, sizes);
    write_table(out, "QuickNode", "kNodesOf" + name,
                std::span(quick.nodes).first(end_node(tables, stages - 1)));
    list << "BuiltinNodes{";
    write(list, needs_of(tables));
    list << ", " << has_trees(tables) << ", kSizesOf" << name << ", kNodesOf" << name << "},\n";
  });
  out << "inline constexpr std::array kBuiltinNodes{\n" << list.str() << "};\n}\n";
}

// A driver refuses PTX of a later version than its own. These kernels need nothing newer than CUDA 12.0's,
// except for one hint.
void write_blank_kernels(std::ostream& out, NamesAndFiles inputs) {
  for (std::size_t i = 0; i + 1 < inputs.size(); i += 2) {
    std::ifstream file(inputs[i + 1]);
    out << "inline constexpr const char* " << inputs[i] << " = R\"ptx(";
    for (std::string line; std::getline(file, line);) {
      if (line.contains("used_bytes_mask")) continue;
      out << (line.starts_with(".version") ? ".version 8.0" : line) << '\n';
    }
    out << ")ptx\";\n";
    if (!file.eof()) throw std::runtime_error("cannot read " + inputs[i + 1]);
  }
}

}  // namespace
}  // namespace haar::kernels::cuda

int main(int argc, char** argv) {
  namespace cuda = haar::kernels::cuda;
  const std::filesystem::path output = argc > 1 ? argv[1] : "";
  return haar::model::generate(argc, argv,
                               output.stem() == "builtin_code"    ? cuda::write_code
                               : output.stem() == "builtin_nodes" ? cuda::write_nodes
                                                                  : cuda::write_blank_kernels);
}
