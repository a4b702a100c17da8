// Turns XML files into the definition of builtins(), with the library's own loader.

#include <sstream>

#include "cascade/load.hpp"
#include "cascade/source_writer.hpp"

namespace haar::model {

void write(std::ostream& out, const Stage& s) {
  write_fields(out, s.first_tree, s.tree_count, s.first_node, s.threshold);
}
void write(std::ostream& out, const Node& n) { write_fields(out, n.left, n.right, n.threshold, n.tilted); }
void write(std::ostream& out, const Rect& r) { write_fields(out, r.x, r.y, r.width, r.height); }
void write(std::ostream& out, const Weights& w) { write_fields(out, w.of_rect); }

namespace {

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

}  // namespace
}  // namespace haar::model

int main(int argc, char** argv) { return haar::model::generate(argc, argv, haar::model::write_builtins); }
