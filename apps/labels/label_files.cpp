#include "apps/labels/label_files.hpp"

#include <algorithm>

#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// Where data sets keep the images that belong to a folder of labels.
std::vector<fs::path> image_folders_near(const fs::path& folder) {
  std::vector<fs::path> folders = {folder, folder / "images"};
  for (const char* name : {"JPEGImages", "images", "Images"}) {
    if (const auto twin = twin_of(folder, {"Annotations", "annotations", "labels"}, name)) {
      folders.push_back(*twin);
    }
    folders.push_back(folder / ".." / name);
  }
  folders.push_back(folder / "..");
  return folders;
}

void locate_images(std::span<Annotation> photos, const std::string& label_file,
                   std::span<const fs::path> folders) {
  for (Annotation& photo : photos) {
    photo.label_file = label_file;
    locate_image(photo, folders);
  }
}

}  // namespace

ImageList read_list(const std::string& path, Lookup first) {
  ImageList list = parse_list(read_text(path));
  const fs::path folder = fs::path(path).parent_path();
  // Darknet's lists start from the folder above their own.
  std::vector<fs::path> folders = {folder, "", folder / ".."};
  if (first == Lookup::working_folder) std::swap(folders[0], folders[1]);
  locate_images(list.photos, path, folders);
  if (!list.has_labels) {
    for (Annotation& photo : list.photos) std::swap(photo.label_file, photo.name_list);
  }
  return list;
}

std::optional<Annotation> read_voc(const std::string& path) {
  std::optional<Annotation> photo = parse_voc(read_text(path));
  if (!photo) return std::nullopt;
  photo->label_file = path;
  const std::vector<fs::path> folders = image_folders_near(fs::path(path).parent_path());
  // The file's own name goes first, as renaming a pair of files leaves the old name inside.
  const std::string stated = fs::path(photo->image).extension();
  for (const char* extension : {stated.c_str(), ".jpg", ".png", ".jpeg", ".JPG"}) {
    const auto image = locate(fs::path(path).filename().replace_extension(extension), folders);
    if (!image || is_folder(*image)) continue;
    photo->image = *image;
    return photo;
  }
  locate_image(*photo, folders);
  return photo;
}

std::optional<std::vector<Annotation>> read_coco(const std::string& path) {
  std::optional<std::vector<Annotation>> photos = parse_coco(read_text(path));
  if (!photos) return std::nullopt;
  const fs::path folder = fs::path(path).parent_path();
  // The images of instances_val2017.json are in val2017.
  const std::string stem = fs::path(path).stem();
  const std::string part = stem.substr(stem.rfind('_') + 1);
  std::vector<fs::path> folders;
  for (const fs::path& near : image_folders_near(folder)) folders.insert(folders.end(), {near / part, near});
  folders.insert(folders.end(), {folder / "data", ""});
  std::erase_if(folders, [](const fs::path& one) { return !is_folder(one / "."); });
  locate_images(*photos, path, folders);
  return photos;
}

}  // namespace haar::apps
