#include "apps/labels/yolo_classes.hpp"

#include "apps/labels/files.hpp"

namespace haar::apps {

std::optional<ClassesFile> classes_near(std::filesystem::path folder) {
  // From images/train up to the data set's own folder.
  constexpr int kLevelsToRoot = 2;
  folder = full_path(folder);
  for (int level = 0; level <= kLevelsToRoot; ++level, folder = folder.parent_path()) {
    for (const char* name : {"data.yaml", "dataset.yaml", "data.yml"}) {
      if (!is_file(folder / name)) continue;
      if (const auto yaml = parse_yolo_yaml(read_text(folder / name)))
        return ClassesFile{folder / name, yaml->schema};
    }
    for (const char* name : {"classes.txt", "labels/classes.txt", "obj.names", "classes.names"}) {
      if (is_file(folder / name))
        return ClassesFile{folder / name, parse_yolo_names(read_text(folder / name))};
    }
  }
  return std::nullopt;
}

}  // namespace haar::apps
