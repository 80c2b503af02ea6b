// A shared library that is opened without its headers, since wheels have none.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "library_file.hpp"

namespace gapsbench::baselines {

inline void* open_library() {
  // What this adapter exports goes first: the placeholders, and any function that it replaces.
  Dl_info self{};
  dladdr(library_file, &self);
  dlopen(self.dli_fname, RTLD_NOW | RTLD_GLOBAL | RTLD_NOLOAD);
  void* library = dlopen(library_file, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(std::string("it does not load: ") + dlerror());
  return library;
}

// Becomes a pointer of whichever type it is assigned to.
struct Symbol {
  void* address;

  template <class T>
  operator T*() const {  // NOLINT(misc-explicit-constructor)
    return reinterpret_cast<T*>(address);
  }
};

inline Symbol optional(const std::string& name) {
  static void* const library = open_library();
  return {dlsym(library, name.c_str())};
}

inline Symbol required(const std::string& name) {
  const Symbol symbol = optional(name);
  if (symbol.address == nullptr) throw std::runtime_error("it has no function " + name);
  return symbol;
}

}  // namespace gapsbench::baselines
