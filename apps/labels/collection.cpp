#include "apps/labels/collection.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/images/mark.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/rivals.hpp"

namespace haar::apps {

Collection::Collection(const std::vector<std::string>& outputs) {
  std::ranges::copy_if(outputs, std::back_inserter(outputs_), is_file);
}

void Collection::protect(const std::string& input) {
  inputs_.add(input);
  refuse_outputs();
}

void Collection::add(const std::string& source, std::vector<Annotation> photos) {
  if (photos.empty()) throw Failure("{}: there is no image in it", source);
  sources_.push_back({is_folder(source) ? full_path(source).native().size() : std::string::npos});
  for (Annotation& photo : photos) {
    const std::string path = full_path(photo.image);
    // The sheet of an earlier run may lie in a folder of photos.
    if (is_earlier_output(path) && is_folder(source)) continue;
    for (const std::string& file : {photo.image, photo.label_file, photo.name_list}) inputs_.add(file);
    for (const AnnotatedBox& box : photo.boxes) sources_.back().classes.insert(box.class_name);
    Account account{std::move(photo), sources_.size() - 1};
    if (const auto [known, is_new] = indices_.try_emplace(path, entries_.size()); is_new) {
      entries_.emplace_back();
      accounts_.emplace_back().push_back(std::move(account));
    } else {
      merge(accounts_[known->second], std::move(account));
    }
  }
  refuse_outputs();
}

void Collection::add(std::vector<Entry> samples) {
  std::ranges::move(samples, std::back_inserter(entries_));
  accounts_.resize(entries_.size());
}

std::vector<Entry> Collection::take() {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (!accounts_[i].empty()) entries_[i].annotation = settled(std::move(accounts_[i]));
  }
  return std::move(entries_);
}

void Collection::refuse_outputs() const {
  for (const std::string& output : outputs_) inputs_.refuse(output);
}

bool Collection::is_earlier_output(const std::string& path) const {
  std::error_code no_such_file;
  const auto is_path = [&](const auto& output) {
    return std::filesystem::equivalent(path, output, no_such_file);
  };
  return std::ranges::any_of(outputs_, is_path) && source_of(path);
}

void Collection::merge(std::vector<Account>& known, Account account) const {
  Annotation& photo = account.annotation;
  if (Account& assumed = known.front(); assumed.annotation.label_file.empty()) {
    // As for a folder of negatives that lies among the crops.
    const bool is_more_direct = sources_[account.source].directness > sources_[assumed.source].directness;
    if (is_more_direct || !photo.label_file.empty() || !photo.boxes.empty()) assumed = std::move(account);
    return;
  }
  if (photo.label_file.empty()) return;
  // A list of boxes names a photo once for each.
  const auto same_file = std::ranges::find_if(known, [&](const Account& one) {
    return full_path(one.annotation.label_file) == full_path(photo.label_file) &&
           one.annotation.frame == photo.frame;
  });
  if (same_file == known.end()) {
    known.push_back(std::move(account));
  } else {
    std::ranges::move(photo.boxes, std::back_inserter(same_file->annotation.boxes));
  }
}

// As faces.json and eyes.json do, when the command names both.
bool Collection::complement(const Account& a, const Account& b) const {
  const std::set<std::string>& first = sources_[a.source].classes;
  const std::set<std::string>& second = sources_[b.source].classes;
  const auto are_named = [](const auto& classes) { return !classes.empty() && !classes.contains(""); };
  return are_named(first) && are_named(second) && std::ranges::find_first_of(first, second) == first.end() &&
         a.annotation.in_shares == b.annotation.in_shares && a.annotation.frame == b.annotation.frame;
}

Annotation Collection::settled(std::vector<Account> accounts) const {
  Account& kept = accounts.front();
  for (Account& other : std::span(accounts).subspan(1)) {
    if (complement(kept, other)) {
      std::ranges::move(other.annotation.boxes, std::back_inserter(kept.annotation.boxes));
    } else {
      settle_rivals(kept.annotation, std::move(other.annotation));
    }
  }
  return std::move(kept.annotation);
}

}  // namespace haar::apps
