#include <pugixml.hpp>

#include "apps/common/console.hpp"
#include "apps/labels/formats/formats.hpp"

namespace haar::apps {
namespace {

std::string text_in(pugi::xml_node parent, const char* name) {
  return std::string(trimmed(parent.child_value(name)));
}

// Tools leave the size empty when they could not read it.
int side_in(pugi::xml_node size, const char* name) {
  return static_cast<int>(as_number(text_in(size, name)).value_or(0));
}

AnnotatedBox box_of(const TextFile& file, pugi::xml_node object) {
  const std::string place = file.place_of_byte(object.offset_debug());
  const auto edge = [&](const char* name) {
    const pugi::xml_node node = object.child("bndbox").child(name);
    if (!node) throw Failure("{}: the object has no <{}> in a <bndbox>", place, name);
    return number_at(file.place_of_byte(node.offset_debug()), trimmed(node.child_value()));
  };
  // The pixels are counted from 1, and both edges belong to the box.
  const double left = edge("xmin") - 1;
  const double top = edge("ymin") - 1;
  return {.region = {left, top, edge("xmax") - left, edge("ymax") - top},
          .place = place,
          .class_name = text_in(object, "name"),
          .ignored = object.child("difficult").text().as_bool()};
}

}  // namespace

std::optional<Annotation> parse_voc(const TextFile& file) {
  pugi::xml_document document;
  const std::string_view text = file.text();
  const pugi::xml_parse_result result = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (!result) {
    throw Failure("{}: this XML is damaged: {}", file.place_of_byte(result.offset), result.description());
  }
  const pugi::xml_node root = document.child("annotation");
  if (!root) return std::nullopt;
  const pugi::xml_node name = root.child("filename");
  Annotation photo{.image = text_in(root, "filename"),
                   .place = file.place_of_byte((name.empty() ? root : name).offset_debug()),
                   .frame = {side_in(root.child("size"), "width"), side_in(root.child("size"), "height")}};
  for (const pugi::xml_node object : root.children("object")) photo.boxes.push_back(box_of(file, object));
  return photo;
}

}  // namespace haar::apps
