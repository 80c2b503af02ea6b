// Replaces operator delete, so that the server can zero what it frees. The standard library's
// operator new takes its blocks from malloc, and its operator delete[] calls the one here.

#include "server/wiping.hpp"

#include <malloc.h>

// NOLINTBEGIN(misc-new-delete-overloads)
void operator delete(void* block) noexcept {
  if (gapsbench::server_wipes) gapsbench::wipe(block, malloc_usable_size(block));
  free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
// NOLINTEND(misc-new-delete-overloads)
