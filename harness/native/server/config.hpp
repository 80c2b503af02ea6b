// Reads the named settings that gapsbench/service/config.py writes to this program's stdin. They
// include secret keys, which therefore never appear on a command line.
//
// A setting is NAME=SIZE:VALUE and a newline, where VALUE is any SIZE bytes. A number is decimal
// text. The value of a section is more settings, and a list is a section with the names 0, 1, ...
#pragma once

#include <istream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

#include "server/frame.hpp"

namespace gapsbench {

// Every getter throws std::invalid_argument, with the name, if a setting is missing or malformed.
class Config {
 public:
  explicit Config(std::istream& input) {
    for (std::string name; std::getline(input, name, '=');) {
      std::streamsize size = 0;
      if (!(input >> size) || size < 0 || input.get() != ':') throw bad(name, "is malformed");
      std::string& value = values_[name];
      value.resize(size);
      if (!input.read(value.data(), size) || input.get() != '\n') throw bad(name, "is cut short");
    }
  }

  const std::string& text(const std::string& name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) throw bad(name, "is missing");
    return found->second;
  }

  Bytes bytes(const std::string& name) const {
    const ByteView value = std::as_bytes(std::span(text(name)));
    return {value.begin(), value.end()};
  }

  template <class Number = std::size_t>
  Number number(const std::string& name) const {
    std::istringstream digits(text(name));
    Number value{};
    if (!(digits >> value) || !digits.eof()) throw bad(name, "is not a number of its type");
    return value;
  }

  Config section(const std::string& name) const {
    std::istringstream settings(text(name));
    return Config(settings);
  }

  // The sections of a list, in order.
  std::vector<Config> list(const std::string& name) const {
    const Config all = section(name);
    std::vector<Config> sections;
    while (sections.size() < all.values_.size()) {
      sections.push_back(all.section(std::to_string(sections.size())));
    }
    return sections;
  }

 private:
  static std::invalid_argument bad(const std::string& name, const std::string& how) {
    return std::invalid_argument("the setting '" + name + "' " + how);
  }

  std::map<std::string, std::string> values_;
};

}  // namespace gapsbench
