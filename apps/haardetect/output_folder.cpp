#include "apps/haardetect/output_folder.hpp"

#include <charconv>
#include <format>
#include <utility>

#include "apps/common/whole_file.hpp"
#include "apps/images/mark.hpp"
#include "apps/images/save.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

fs::path with_suffix(fs::path path, const std::string& suffix) {
  return path.replace_filename(path.stem().string() + suffix + path.extension().string());
}

fs::path numbered(const fs::path& path, int slot) {
  return slot == 1 ? path : with_suffix(path, std::format("-{}", slot));
}

// What stands before a crop's number. A hyphen keeps that apart from a digit.
std::string crop_suffix(const std::string& class_name) {
  const bool ends_in_digit = class_name.find_last_of("0123456789") == class_name.size() - 1;
  return '-' + class_name + (ends_in_digit ? "-" : "");
}

// Slots and crops count from 1.
fs::path path_in(const fs::path& wanted, int slot, const std::string& class_name, int crop) {
  const fs::path path = numbered(wanted, slot);
  return class_name.empty() ? path : with_suffix(path, crop_suffix(class_name) + std::to_string(crop));
}

// Takes `prefix` and the number after it off `text`. Gives 1 if the text begins otherwise.
int take_number(std::string_view& text, std::string_view prefix) {
  int number = 1;
  if (!text.starts_with(prefix)) return number;
  const auto [end, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
  if (error == std::errc()) text.remove_prefix(end - text.data());
  return number;
}

}  // namespace

OutputFolder::OutputFolder(const fs::path& folder, std::span<const std::string> classes,
                           std::span<const Input> inputs, bool force, ReservedFiles& reserved)
    : classes_(classes.begin(), classes.end()), force_(force), reserved_(&reserved) {
  if (classes_.empty()) classes_.emplace_back();
  std::error_code error;
  if (fs::create_directories(folder, error); error) throw WriteFailure(folder, error.message());
  for (const Input& input : inputs) {
    const fs::path wanted = folder / (can_save_as(input.name) ? input.name : input.name + ".jpg");
    Namesakes& namesakes = namesakes_[wanted];
    namesakes.wanted = wanted;
    places_.push_back({&namesakes, namesakes.count++});
  }
}

const fs::path& OutputFolder::wanted_path(std::size_t input) const {
  return places_[input].namesakes->wanted;
}

void OutputFolder::store(std::size_t input, const std::string& source, std::span<const Encoded> pictures,
                         std::vector<std::string>& written) {
  Namesakes& namesakes = *places_[input].namesakes;
  const std::scoped_lock lock(namesakes.mutex);
  if (!std::exchange(namesakes.surveyed, true)) survey(namesakes);

  // Copies of one photo have the same source and a slot each. This input takes one, and leaves them the rest.
  const auto [first, last] = namesakes.results.equal_range(source);
  std::set<int> owned;
  for (auto result = first; result != last; ++result) {
    const auto owner = namesakes.owners.find(result->second.slot);
    if (owner != namesakes.owners.end() && owner->second == source) owned.insert(owner->first);
  }
  bool stored = false;
  while (!stored && !owned.empty()) {
    const int slot = owned.extract(owned.begin()).value();
    namesakes.owners[slot].clear();
    stored = fill(namesakes, slot, pictures, written);
  }
  for (std::size_t rank = places_[input].rank; !stored; rank += namesakes.count) {
    stored = fill(namesakes, free_slot(namesakes, rank), pictures, written);
  }

  for (auto result = first; result != last; ++result) {
    const auto& [path, slot] = result->second;
    if (owned.contains(slot) || reserved_->contains(path)) continue;
    std::error_code error;
    if (fs::remove(path, error); error) throw WriteFailure(path, error.message());
  }
}

// Read once, before the run's first picture goes there. A folder that is not there yet is empty.
const std::set<std::string>& OutputFolder::listing(const fs::path& folder) {
  const std::scoped_lock lock(listings_mutex_);
  const auto [names, is_new] = listings_.try_emplace(folder);
  if (std::error_code ignored; is_new) {
    for (const fs::path& path : fs::directory_iterator(folder, ignored))
      names->second.insert(path.filename());
  }
  return names->second;
}

// The reverse of `path_in`, for a name that begins with the wanted stem.
std::optional<int> OutputFolder::slot_of(const Namesakes& namesakes, const std::string& name) const {
  for (const std::string& class_name : classes_) {
    // A class can begin with a number too, so the name is read in both ways.
    for (const bool has_slot_number : {false, true}) {
      std::string_view rest = std::string_view(name).substr(namesakes.wanted.stem().native().size());
      const int slot = has_slot_number ? take_number(rest, "-") : 1;
      const int crop = take_number(rest, crop_suffix(class_name));
      if (slot >= 1 && path_in(namesakes.wanted, slot, class_name, crop).filename() == name) return slot;
    }
  }
  return std::nullopt;
}

void OutputFolder::survey(Namesakes& namesakes) {
  const fs::path folder = namesakes.wanted.parent_path();
  const std::set<std::string>& names = listing(folder);
  // The stem is followed by a hyphen or a dot, and the slash comes next after those two in ASCII.
  const std::string stem = namesakes.wanted.stem();
  for (auto name = names.lower_bound(stem + '-'), end = names.lower_bound(stem + '/'); name != end; ++name) {
    const std::optional<int> slot = slot_of(namesakes, *name);
    if (!slot) continue;
    const fs::path path = folder / *name;
    const std::string source = is_read_only(path) ? "" : source_of(path).value_or("");
    if (!source.empty()) namesakes.results.insert({source, {path, *slot}});
    if (force_) continue;
    std::string& owner = namesakes.owners.try_emplace(*slot, source).first->second;
    if (owner != source) owner.clear();
  }
}

int OutputFolder::free_slot(Namesakes& namesakes, std::size_t rank) const {
  std::vector<int>& slots = namesakes.free_slots;
  for (int slot = slots.empty() ? 1 : slots.back() + 1; slots.size() <= rank; ++slot) {
    const bool wanted_by_another = slot > 1 && namesakes_.contains(numbered(namesakes.wanted, slot));
    if (!wanted_by_another && !namesakes.owners.contains(slot)) slots.push_back(slot);
  }
  return slots[rank];
}

// False, with nothing written, if this run or another program has taken the slot meanwhile.
bool OutputFolder::fill(const Namesakes& namesakes, int slot, std::span<const Encoded> pictures,
                        std::vector<std::string>& written) {
  std::vector<fs::path> paths;
  paths.reserve(pictures.size());
  for (std::map<std::string, int> counts; const Encoded& picture : pictures) {
    paths.push_back(path_in(namesakes.wanted, slot, picture.class_name, ++counts[picture.class_name]));
  }
  if (!reserved_->reserve(paths)) return false;
  const std::set<std::string>& surveyed = listing(namesakes.wanted.parent_path());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    DraftFile draft(paths[i]);
    draft.write(pictures[i].bytes);
    if (force_ || surveyed.contains(paths[i].filename())) {
      draft.keep();
    } else if (!draft.keep_if_new()) {
      if (i == 0) return false;
      throw WriteFailure(paths[i], "another program has just made a file of that name");
    }
    written.push_back(paths[i]);
  }
  return true;
}

}  // namespace haar::apps
