#include <algorithm>
#include <haardetect/cascade.hpp>
#include <haardetect/error.hpp>
#include <system_error>
#include <utility>

#include "cascade/builtin.hpp"
#include "cascade/error.hpp"
#include "cascade/load.hpp"

namespace haar {
namespace {

// Keeps a message to one line of sensible length, even if the name is a whole cascade's text.
std::string in_quotes(std::string_view name) {
  constexpr std::size_t kLongestName = 1000;
  std::string text(name.substr(0, kLongestName));
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, '?');
  return "'" + text + (name.size() > kLongestName ? "...'" : "'");
}

// Narrow text is UTF-8 on Windows, whatever its code page. Elsewhere a path's bytes stay as they are.
std::filesystem::path path_from(std::string_view text) try {
  return std::u8string(text.begin(), text.end());
} catch (const std::system_error&) {
  throw CascadeError("the cascade's path " + in_quotes(text) + " is not UTF-8");
}

std::string builtin_suggestion(std::string_view name) {
  const std::string nearest(model::nearest_builtin_name(name, "frontalface_alt2"));
  return nearest.empty() ? "check the name, or give a file's whole path"
                         : "did you mean the built-in '" + nearest + "'?";
}

}  // namespace

Cascade::Cascade() : Cascade(builtin(kDefaultCascade)) {}

Cascade::Cascade(std::shared_ptr<const model::Tables> tables) : tables_(std::move(tables)) {}

Cascade Cascade::load(std::string_view name_or_path) {
  if (model::find_builtin(name_or_path) != nullptr) return builtin(name_or_path);
  const std::filesystem::path path = path_from(name_or_path);
  if (std::error_code ignored; !path.has_parent_path() && !std::filesystem::exists(path, ignored)) {
    throw CascadeError("cascade " + in_quotes(name_or_path) + " is neither a file nor a built-in name; " +
                       builtin_suggestion(name_or_path));
  }
  return from_file(path);
}

Cascade Cascade::builtin(std::string_view name) {
  const model::Tables* tables = model::find_builtin(name);
  if (tables == nullptr) {
    throw CascadeError("no built-in cascade is named " + in_quotes(name) + "; " + builtin_suggestion(name));
  }
  return Cascade({std::shared_ptr<void>(), tables});  // Static tables need no owner.
}

Cascade Cascade::from_file(const std::filesystem::path& path) try {
  return Cascade(model::load_file(path));
} catch (const model::LoadError& error) {
  const std::u8string name = path.u8string();
  throw CascadeError("cannot load cascade " + in_quotes(std::string(name.begin(), name.end())) + ": " +
                     error.what());
}

Cascade Cascade::from_memory(std::string_view bytes) try {
  return Cascade(model::load_bytes(bytes));
} catch (const model::LoadError& error) {
  throw CascadeError(std::string("cannot load the cascade in memory: ") + error.what());
}

std::vector<std::string> Cascade::builtin_names() {
  std::vector<std::string> names;
  for (const model::Builtin& builtin : model::builtins()) names.emplace_back(builtin.name);
  return names;
}

Size Cascade::window() const { return {tables_->window_width, tables_->window_height}; }

int Cascade::stage_count() const { return static_cast<int>(tables_->stages.size()); }

bool Cascade::is_lbp() const { return tables_->kind == model::FeatureKind::lbp; }

}  // namespace haar
