// The build's generator: turns stock XML files into C++ tables, with the library's own loader.
//
//   embed_cascades builtins OUT.cpp NAME FILE [NAME FILE ...]   the definition of builtins()
//   embed_cascades stages   OUT.hpp TYPE FILE [TYPE FILE ...]   first stages, for kernels to compile in

#include <algorithm>
#include <exception>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "cascade/load.hpp"
#include "cascade/quick.hpp"

namespace haar::model {
namespace {

// The most that any kernel may compile in.
constexpr std::size_t kCompiledStages = 12;

void write(std::ostream& out, std::integral auto value) { out << value; }
void write(std::ostream& out, float value) { out << std::hexfloat << value << 'F'; }

template <class... Fields>
void write_fields(std::ostream& out, const Fields&... fields);

void write(std::ostream& out, const Stage& s) {
  write_fields(out, s.first_tree, s.tree_count, s.first_node, s.threshold);
}
void write(std::ostream& out, const Node& n) { write_fields(out, n.left, n.right, n.threshold, n.tilted); }
void write(std::ostream& out, const Rect& r) { write_fields(out, r.x, r.y, r.width, r.height); }
void write(std::ostream& out, const Weights& w) { write_fields(out, w.of_rect); }
void write(std::ostream& out, const Corner& c) { write_fields(out, c.x, c.y, c.weight); }
void write(std::ostream& out, const VoteBounds& b) { write_fields(out, b.reject_below, b.accept_from); }
void write(std::ostream& out, const QuickStage& s) {
  write_fields(out, s.first_node, s.node_count, s.bounds);
}
void write(std::ostream& out, const QuickNode& n) {
  write_fields(out, n.corners, n.corner_count, n.tilted, n.threshold, n.left_vote, n.right_vote, n.parent,
               n.is_left_child);
}

template <class Row, std::size_t kSize>
void write(std::ostream& out, const std::array<Row, kSize>& rows) {
  out << '{';
  std::apply([&](const auto&... row) { write_fields(out, row...); }, rows);
  out << '}';
}

template <class... Fields>
void write_fields(std::ostream& out, const Fields&... fields) {
  out << '{';
  ((write(out, fields), out << ','), ...);
  out << '}';
}

template <class Rows>
void write_table(std::ostream& out, const std::string& type, const std::string& name, const Rows& rows) {
  out << "static constexpr std::array<" << type << ", " << rows.size() << "> " << name << "{{\n";
  for (const auto& row : rows) {
    write(out, row);
    out << ",\n";
  }
  out << "}};\n";
}

void write_builtins(std::ostream& out, std::span<const std::string> names_and_files) {
  out << "#include \"cascade/builtin.hpp\"\nnamespace haar::model {\n";
  std::ostringstream index;
  for (std::size_t i = 0; i + 1 < names_and_files.size(); i += 2) {
    const std::string& name = names_and_files[i];
    const auto tables = load_file(names_and_files[i + 1]);
    index << std::boolalpha << "{\"" << name
          << "\", {FeatureKind::" << (tables->kind == FeatureKind::haar ? "haar" : "lbp") << ", "
          << tables->window_width << ", " << tables->window_height << ", " << tables->has_tilted << ", "
          << tables->max_tree_nodes;
    const auto add_table = [&](const char* type, const char* suffix, const auto& rows) {
      write_table(out, type, name + suffix, rows);
      index << ", " << name << suffix;
    };
    add_table("Stage", "_stages", tables->stages);
    add_table("int", "_roots", tables->roots);
    add_table("Node", "_nodes", tables->nodes);
    add_table("float", "_leaves", tables->leaves);
    add_table("Rect", "_rects", tables->rects);
    add_table("Weights", "_weights", tables->weights);
    add_table("std::uint32_t", "_subsets", tables->subsets);
    index << "}},\n";
  }
  out << "static constexpr Builtin kBuiltins[] = {\n" << index.str() << "};\n";
  out << "std::span<const Builtin> builtins() { return kBuiltins; }\n}\n";
}

void write_stages(std::ostream& out, std::span<const std::string> types_and_files) {
  out << "#pragma once\n#include <tuple>\n#include \"cascade/quick.hpp\"\nnamespace haar::model {\n";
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

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  std::ofstream out(arguments.at(1));
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out << "// Generated by embed_cascades.\n" << std::boolalpha;
  const auto write_all = arguments[0] == "builtins" ? haar::model::write_builtins : haar::model::write_stages;
  write_all(out, std::span(arguments).subspan(2));
  out.close();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "embed_cascades: " << error.what() << '\n';
  return 1;
}
