// A batch's requests and results in host memory.
#pragma once

#include <memory_resource>
#include <stdexcept>
#include <vector>

#include "runner/interface.hpp"

namespace gapsbench {

// Outputs are filled with this before a run, so that an unwritten one cannot pass for a result.
inline constexpr std::byte poison{0xff};

class Batch {
 public:
  Batch(const Operation& operation, std::span<const std::byte> records, int chain_links,
        std::pmr::memory_resource* memory)
      : inputs(records.begin(), records.end(), memory),
        outputs(memory),
        places(memory),
        links(chain_links),
        sizes_(operation.sizes) {
    if (operation.measure != nullptr) find_places(operation);
    count = places.empty() ? inputs.size() / sizes_.input : places.size() - 1;
    if (count == 0 || input_offset(count) != inputs.size()) throw malformed();
    outputs.assign(output_offset(count), poison);
  }

  std::size_t input_offset(std::size_t item) const {
    return places.empty() ? item * sizes_.input : places[item].input * record_step;
  }

  std::size_t output_offset(std::size_t item) const {
    return places.empty() ? item * sizes_.output : places[item].output * record_step;
  }

  std::pmr::vector<std::byte> inputs, outputs;
  std::pmr::vector<Place> places;  // Part of the request, as an index is of any such format.
  std::size_t count = 0;
  int links;

 private:
  static std::invalid_argument malformed() {
    return std::invalid_argument("the batch is not a whole number of records");
  }

  void find_places(const Operation& operation) {
    std::vector<Place> found{{}};
    while (found.back().input * record_step + sizes_.input <= inputs.size()) {
      const Place start = found.back();
      const Place size = operation.measure(&inputs[start.input * record_step]);
      found.push_back({start.input + size.input, start.output + size.output});
      if (found.back().input < start.input || found.back().output < start.output) {
        throw std::bad_alloc();  // Past the 64 GiB that a Place can count.
      }
    }
    places.assign(found.begin(), found.end());
  }

  Sizes sizes_;
};

}  // namespace gapsbench
