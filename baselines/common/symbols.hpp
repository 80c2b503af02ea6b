// Opens a shared library and looks up its functions by name. This needs no headers, which Python
// wheels do not contain.
#pragma once

#include <dlfcn.h>

#include <fstream>
#include <stdexcept>
#include <string>

namespace gapsbench::baselines {

// Reads the library's path from the file `library_path` in the adapter's folder. Were the path
// compiled in, the adapter's hash would differ between two checkouts that have the same wheel.
inline std::string library_path(const std::string& adapter) {
  std::ifstream file(adapter.substr(0, adapter.rfind('/') + 1) + "library_path");
  std::string path;
  if (!std::getline(file, path, '\0')) throw std::runtime_error("its path was not recorded");
  return path;
}

inline void* open_library() {
  // Make this adapter's exports global first, so that the library binds to them: the placeholders
  // for Python's functions, and any function that the adapter replaces.
  Dl_info self{};
  dladdr(reinterpret_cast<const void*>(open_library), &self);
  dlopen(self.dli_fname, RTLD_NOW | RTLD_GLOBAL | RTLD_NOLOAD);
  void* library = dlopen(library_path(self.dli_fname).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(std::string("it does not load: ") + dlerror());
  return library;
}

// A symbol's address, which converts to a pointer of whichever type it is assigned to.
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

inline bool exports(const std::string& name) { return optional(name).address != nullptr; }

inline Symbol required(const std::string& name) {
  const Symbol symbol = optional(name);
  if (symbol.address == nullptr) throw std::runtime_error("it has no function " + name);
  return symbol;
}

}  // namespace gapsbench::baselines
