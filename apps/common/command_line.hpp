// What the programs' command lines share.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <string>
#include <string_view>

#include "apps/common/options.hpp"

namespace haar::apps {

/// Reads 80 or 640x480. A failure names the option.
Size parse_size(const std::string& option, std::string_view text);

/// An option whose value goes to a function.
CLI::Option* add_parsed(CLI::App& app, const std::string& name, const std::string& value,
                        const std::string& help, const std::function<void(std::string)>& store);

template <class Target>
void add_size(CLI::App& app, const std::string& name, Target& size, const std::string& help) {
  add_parsed(app, name, "N|WxH", help,
             [name, &size](const std::string& text) { size = parse_size(name, text); });
}

/// Refuses an empty name, as from an unset shell variable, which would silently write nothing.
CLI::Option* add_output(CLI::App& app, const std::string& name, std::string& path, const std::string& help);

/// Adds --version, and parses. False if the command is answered already.
bool parse(CLI::App& app, int argc, char** argv);

/// The same, with the search options.
bool parse(CLI::App& app, SearchOptions& search, int argc, char** argv);

}  // namespace haar::apps
