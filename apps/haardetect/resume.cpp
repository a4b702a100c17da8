#include "apps/haardetect/resume.hpp"

#include <sys/stat.h>
#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kKeyLength = 24;

const std::string& unless_input(const PhotoCommand& command, std::span<const Input> inputs) {
  files_read(command, inputs).refuse(command.resume);
  return command.resume;
}

// A cascade that is trained again keeps its name.
std::string settings_of(const PhotoCommand& command) {
  std::string text = std::format("haardetect {}{}", version(), command.deciding_options);
  for (const auto& cascades : {command.search.cascades, command.search.within}) {
    for (const std::string& cascade : cascades) {
      if (is_file(cascade))
        text += std::format(", {} with SHA-256 {:.16}", cascade, digest_of(read_bytes(cascade)));
    }
  }
  return text;
}

// It changes when the file does. Empty for anything but a file.
std::string stamp_of(const std::string& path) {
  struct stat status = {};
  if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return std::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::string key_of(const Input& input) {
  const std::string stamp = stamp_of(input.path);
  if (stamp.empty()) return "";
  return digest_of(full_path(input.path).native() + '\0' + input.name + '\0' + stamp).substr(0, kKeyLength);
}

Json json_of(std::span<const Finding> findings) {
  Json list = Json::array();
  for (const Finding& one : findings) {
    list.push_back({one.box.x, one.box.y, one.box.width, one.box.height, one.neighbors, one.score, one.angle,
                    one.mirrored, one.cascade, json_of(one.parts)});
  }
  return list;
}

std::vector<Finding> findings_in(const Json& list) {
  std::vector<Finding> findings;
  for (const Json& one : list) {
    findings.push_back({{{one.at(0), one.at(1), one.at(2), one.at(3)}, one.at(4), one.at(5)},
                        one.at(6),
                        one.at(7),
                        one.at(8),
                        findings_in(one.at(9))});
  }
  return findings;
}

// The crops, and then the marked picture, whose name may be empty.
Json entry_of(const PhotoRecord& record) {
  Json pictures = Json::array();
  const auto add = [&](const std::string& path) {
    pictures.push_back(Json::array({as_utf8(path), stamp_of(path)}));
  };
  std::ranges::for_each(record.crops, add);
  add(record.marked);
  return {{"width", record.size.width},
          {"height", record.size.height},
          {"found", json_of(record.detections)},
          {"pictures", pictures}};
}

std::optional<PhotoRecord> record_of(const Input& input, const Json& entry) {
  PhotoRecord record = {input.path, {entry.at("width"), entry.at("height")}, findings_in(entry.at("found"))};
  for (const Json& picture : entry.at("pictures")) {
    const std::string& path = record.crops.emplace_back(as_bytes(picture.at(0)));
    if (picture.at(1) != stamp_of(path)) return std::nullopt;
  }
  record.marked = record.crops.at(record.crops.size() - 1);
  record.crops.pop_back();
  return record;
}

}  // namespace

ResumeFile::ResumeFile(const PhotoCommand& command, std::span<const Input> inputs)
    : journal_(unless_input(command, inputs), "haardetect --resume") {
  // Each entry names its settings, so that no order of kills and runs can mix two kinds.
  const std::string settings = settings_of(command);
  settings_ = digest_of(settings).substr(0, kKeyLength);
  std::unordered_map<std::string, std::string> entries;
  std::string their_settings;
  for (const std::string& line : journal_.read_lines()) {
    if (line.starts_with('#')) {
      their_settings = line.substr(1);
    } else if (Json::accept(std::string_view(line).substr(std::min(line.size(), 2 * kKeyLength)))) {
      if (!line.starts_with(settings_)) {
        throw Failure("{} holds the results of other options or cascades ({}); use those, or another file",
                      command.resume, their_settings);
      }
      entries[line.substr(kKeyLength, kKeyLength)] = line.substr(2 * kKeyLength);
    }
  }
  if (entries.empty()) journal_.append('#' + one_line(settings));

  for (const Input& input : inputs) {
    const auto entry = entries.find(keys_.emplace_back(key_of(input)));
    earlier_.push_back(entry == entries.end() ? std::nullopt : record_of(input, Json::parse(entry->second)));
  }
}

void ResumeFile::note(std::size_t input, const PhotoRecord& record) const {
  if (!keys_[input].empty()) journal_.append(settings_ + keys_[input] + entry_of(record).dump());
}

}  // namespace haar::apps
