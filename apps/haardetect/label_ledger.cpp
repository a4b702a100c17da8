#include "apps/haardetect/label_ledger.hpp"

#include "apps/common/text.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/haardetect/journal.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLedgerName = ".haardetect-labels";
constexpr std::string_view kTitle = "The label files that haardetect wrote here, and so may replace";
constexpr std::size_t kDigestLength = 24;

std::string name_digest(const fs::path& file) {
  return digest_of(file.filename().native()).substr(0, kDigestLength);
}

std::string content_digest(const std::string& subject, const std::string& text) {
  return digest_of(subject + '\0' + text).substr(0, kDigestLength);
}

}  // namespace

bool LabelLedger::has(const fs::path& file, const std::string& subject) {
  const Digests& digests = digests_in(file.parent_path());
  const auto known = digests.find(name_digest(file));
  return known != digests.end() && known->second == content_digest(subject, read_bytes(file));
}

void LabelLedger::write(const fs::path& file, const std::string& subject, const std::string& text) {
  Digests& digests = digests_in(file.parent_path());
  DraftFile draft(file);
  draft.write(text);
  const std::string name = name_digest(file);
  Journal(file.parent_path() / kLedgerName, kTitle)
      .append(name + (digests[name] = content_digest(subject, text)));
  draft.keep();
}

LabelLedger::Digests& LabelLedger::digests_in(const fs::path& folder) {
  const auto [known, is_new] = folders_.try_emplace(folder);
  if (is_new && is_file(folder / kLedgerName)) {
    for (const std::string& line : Journal(folder / kLedgerName, kTitle).read_lines()) {
      if (line.size() == 2 * kDigestLength)
        known->second[line.substr(0, kDigestLength)] = line.substr(kDigestLength);
    }
  }
  return known->second;
}

}  // namespace haar::apps
