#include "apps/common/command_line.hpp"

#include <charconv>
#include <format>
#include <sstream>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

std::vector<double> parse_angles(std::string_view text) {
  std::vector<double> angles;
  std::istringstream words(std::string(text) + ',');
  for (std::string word; std::getline(words, word, ',');) {
    std::istringstream number(word);
    if (!(number >> angles.emplace_back()) || !(number >> std::ws).eof()) {
      throw Failure("--angles: '{}' is not a list of degrees; write it as -30,0,30", text);
    }
  }
  return angles;
}

// Each use takes one word, so that the inputs after it stay inputs.
void add_names(CLI::App& app, const std::string& name, std::vector<std::string>& names,
               const std::string& help) {
  app.add_option(name, names, help)->type_name("NAME|FILE")->allow_extra_args(false);
}

void add_limit(CLI::App& app, const std::string& name, Size& size, double& share, const std::string& help) {
  add_parsed(app, name, "N|WxH|N%", help, [name, &size, &share](const std::string& text) {
    double percent = 0;
    if (!text.ends_with('%')) {
      size = parse_size(name, text);
    } else if (CLI::detail::lexical_cast(text.substr(0, text.size() - 1), percent) && percent >= 0 &&
               percent <= 100) {
      share = percent / 100;
    } else {
      throw Failure("{}: '{}' is not a share of the longer side; write it as 5% or 0.5%, up to 100%", name,
                    text);
    }
  });
}

void add_search_options(CLI::App& app, SearchOptions& search) {
  const std::string previous_group = app.option_defaults()->get_group();
  app.option_defaults()->group("Search");
  add_names(app, "--cascade", search.cascades,
            std::format("A built-in cascade or an XML file; may be repeated ({})", kDefaultCascade));
  app.add_flag("--thorough", search.thorough, "Find more faces, in about six times as long");
  add_parsed(app, "--angles", "LIST", "The tilts to look for, in degrees clockwise, as -30,0,30 (0)",
             [&](const std::string& text) { search.angles = parse_angles(text); });
  app.add_flag("--mirror", search.mirror, "Also search the mirror image, as a profile cascade needs");
  add_names(app, "--within", search.within, "Search inside each face with this cascade; may be repeated");
  app.add_option("--scale-factor", search.options.scale_factor,
                 "From one size searched to the next; a larger one is faster and finds less (1.1)");
  app.add_option("--min-neighbors", search.options.min_neighbors,
                 "A face needs more raw hits than this; 0 gives the raw hits (3)");
  add_limit(app, "--min-size", search.options.min_size, search.options.min_share,
            "The smallest face, in pixels or % of the longer side (0.83%; 0 with --cascade)");
  add_limit(app, "--max-size", search.options.max_size, search.options.max_share,
            "The largest face, likewise");
  app.add_flag("--equalize", search.equalize, "Equalize the grey histogram first, as cv::equalizeHist does");
  app.add_flag("--biggest", search.biggest, "Keep only the largest face");
  add_parsed(app, "--backend", "NAME", "Where to run: auto, cpu or cuda ($HAARDETECT_BACKEND, or auto)",
             [&](const std::string& name) { search.settings.backend = parse_backend(name); });
  app.add_option("--threads", search.settings.threads,
                 "How many CPU threads to use ($HAARDETECT_THREADS, or every core)");
  app.option_defaults()->group(previous_group);
}

std::string version_text(const std::string& program) {
  std::string text = std::format("{} {}\ncpu: {}", program, version(), cpu_instruction_set());
  const std::vector<std::string> gpus = cuda_devices();
  for (const std::string& gpu : gpus) text += "\ncuda: " + gpu;
  return gpus.empty() ? std::format("{}\ncuda: none ({})", text, cuda_status()) : text;
}

std::string cascade_list() {
  std::string text;
  for (const std::string& name : Cascade::builtin_names()) text += name + '\n';
  return text;
}

}  // namespace

Size parse_size(const std::string& option, std::string_view text) {
  const auto side = [&](std::string_view digits) {
    int value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || value < 0) {
      throw Failure("{}: '{}' is not a size; write it as 80 or 640x480", option, text);
    }
    return value;
  };
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return {side(text), side(text)};
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

CLI::Option* add_parsed(CLI::App& app, const std::string& name, const std::string& value,
                        const std::string& help, const std::function<void(std::string)>& store) {
  return app.add_option(name)->type_name(value)->description(help)->each(store);
}

bool parse(CLI::App& app, int argc, char** argv) {
  app.get_formatter()->column_width(28);
  app.option_defaults()->group("Options");
  app.set_version_flag(
      "--version", [&] { return version_text(app.get_name()); }, "Print the version and the backends found");
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& answer) {
    std::ostringstream text;
    app.exit(answer, text);
    print(text.str());
    return false;
  } catch (const CLI::ParseError& error) {
    throw Failure("{}; see {} --help", error.what(), app.get_name());
  }
}

bool parse(CLI::App& app, SearchOptions& search, int argc, char** argv) {
  bool list = false;
  app.add_flag("--list-cascades", list, "Print the names of the built-in cascades");
  add_search_options(app, search);
  if (!parse(app, argc, argv)) return false;
  if (search.options.max_share > 0 && search.options.min_share > search.options.max_share) {
    throw Failure("--min-size is above --max-size");
  }
  search.needs_opencv_pixels = app.count("--cascade") > 0;
  if (app.count("--cascade") == 0 && app.count("--min-size") == 0)
    search.options.min_share = kDefaultMinShare;
  if (list) print(cascade_list());
  return !list;
}

CLI::Option* add_output(CLI::App& app, const std::string& name, std::string& path, const std::string& help) {
  return app.add_option(name, path, help)->check([](const std::string& value) {
    return std::string(value.empty() ? "the name is empty" : "");
  });
}

}  // namespace haar::apps
