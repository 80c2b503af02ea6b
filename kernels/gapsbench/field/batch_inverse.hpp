// Inverts many field elements at once by Montgomery's trick, which takes one inversion in all and
// three multiplications per element.
#pragma once

#include "gapsbench/base/thread_block.hpp"
#include "gapsbench/config/switches.hpp"

namespace gapsbench {

// The number of threads in a block. A CPU emulates six if they share an inversion, which is enough
// to give the product tree every shape of node.
template <class Config, bool Gathered>
GB_INLINE constexpr int block_threads() {
  if constexpr (on_device) {
    return Config::block;
  } else {
    return Gathered ? 6 : 1;
  }
}

// Calls body(item) for each of this thread's items, which are the same as in a BatchInverter.
template <class Config, class Body>
GB_INLINE void for_items(u32 count, const Body& body) {
  using Block = ThreadBlock<block_threads<Config, false>()>;
  Block::for_each_thread([&](int thread) GB_LAMBDA {
    GB_ROLLED
    for (u32 i = Block::first_item(thread); i < count; i += Block::stride()) body(i);
  });
}

// Runs Montgomery's trick as passes over a batch of `count` items, with invert() between the
// passes. Each thread accumulates the product of its own items. If Gathered, the threads of a block
// then share one inversion, by gather, apply and scatter (gECC, section 3.2).
template <class F, bool Gathered>
class BatchInverter {
  using Block = ThreadBlock<block_threads<typename F::Config, Gathered>()>;

 public:
  GB_INLINE explicit BatchInverter(u32 count) : count_(count) {}

  // Calls body(item, inverse, product) for each of this thread's items. After invert(), `inverse`
  // starts as the inverse of the previous pass's product, and a pass in the opposite direction
  // peels each item's inverse off it. `product` starts as one, and must never become zero.
  template <class Body>
  GB_INLINE void pass(bool backward, const Body& body) {
    Block::for_each_thread([&](int thread) GB_LAMBDA {
      const u32 first = Block::first_item(thread);
      const u32 items = (count_ + Block::stride() - 1 - first) / Block::stride();
      F inverse = own(thread);
      F product = F::one();
      GB_ROLLED
      for (u32 j = 0; j < items; ++j) {
        body(first + (backward ? items - 1 - j : j) * Block::stride(), inverse, product);
      }
      own(thread) = product;
    });
  }

  // Inverts each thread's product. Every thread of the block must call this.
  GB_INLINE void invert() {
    if constexpr (Gathered) {
      static_assert(Block::width <= 512,
                    "a block that shares an inversion has at most 512 threads");
      F* node = Block::template shared<F, 2 * Block::width>();
      Block::for_each_thread([&](int thread)
                                 GB_LAMBDA { node[Block::width + thread] = own(thread); });
      invert_leaves(node);
      Block::for_each_thread([&](int thread)
                                 GB_LAMBDA { own(thread) = node[Block::width + thread]; });
    } else {
      Block::for_each_thread([&](int thread) GB_LAMBDA { own(thread) = own(thread).inverse(); });
    }
  }

 private:
  GB_INLINE F& own(int thread) { return own_[thread % Block::local_threads]; }

  // Inverts the leaves of a binary tree: multiplies up to the root, inverts the root, and
  // multiplies back down. Node j has the children 2j and 2j + 1.
  GB_INLINE static void invert_leaves(F* node) {
    const auto level = [&](int start, const auto& visit) GB_LAMBDA {
      Block::sync();
      Block::for_each_thread([&](int thread) GB_LAMBDA {
        const int j = start + thread;
        if (thread < start && j < Block::width) visit(node[j], node[2L * j], node[2L * j + 1]);
      });
    };
    int start = 1;
    while (2 * start < Block::width) start *= 2;
    GB_ROLLED
    for (; start > 0; start /= 2) {
      level(start, [](F& parent, const F& left, const F& right)
                       GB_LAMBDA { parent = F::multiply_cold(left, right); });
    }
    level(1,
          [](F& root, const F& /*left*/, const F& /*right*/) GB_LAMBDA { root = root.inverse(); });
    GB_ROLLED
    for (start = 1; start < Block::width; start *= 2) {
      level(start, [](const F& parent, F& left, F& right) GB_LAMBDA {
        const F product = left;
        left = F::multiply_cold(parent, right);
        right = F::multiply_cold(parent, product);
      });
    }
    Block::sync();
  }

  u32 count_;
  F own_[Block::local_threads]{};
};

// Replaces each value(i) by its inverse. prefix(i) is storage for the product of the values before
// it. A zero stays zero, and does not affect the other results.
template <class F, bool Gathered, class Value, class Prefix>
GB_INLINE void invert_all(u32 count, const Value& value, const Prefix& prefix) {
  BatchInverter<F, Gathered> inverter(count);
  inverter.pass(false, [&](u32 i, const F& /*inverse*/, F& product) GB_LAMBDA {
    const F x = value(i);
    prefix(i) = product;
    product = product * select(x.is_zero(), F::one(), x);
  });
  inverter.invert();
  inverter.pass(true, [&](u32 i, F& inverse, const F& /*product*/) GB_LAMBDA {
    const F x = value(i);
    value(i) = select(x.is_zero(), x, inverse * prefix(i));
    inverse = inverse * select(x.is_zero(), F::one(), x);
  });
}

// A value of the switch `batch_inverse` has:
//
//   invert<F>(count, value, prefix)  does what invert_all does
//   on_host                          whether a GPU leaves that to the host
//   gathers                          whether a block shares the inversions of a batched affine
//   round
template <class Policy, class F>
concept BatchInversePolicy = requires(F& (*at)(u32)) {
  Policy::template invert<F>(0, at, at);
  { Policy::on_host } -> std::convertible_to<bool>;
  { Policy::gathers } -> std::convertible_to<bool>;
};

template <bool Gathered>
struct SharedInversion {
  static constexpr bool on_host = false;
  static constexpr bool gathers = Gathered;

  template <class F, class Value, class Prefix>
  GB_INLINE static void invert(u32 count, const Value& value, const Prefix& prefix) {
    invert_all<F, Gathered>(count, value, prefix);
  }
};

struct BatchInverse::thread : SharedInversion<false> {};
struct BatchInverse::block : SharedInversion<true> {};

struct BatchInverse::host : SharedInversion<false> {
  static constexpr bool on_host = true;
  static constexpr bool gathers = true;
};

struct BatchInverse::off : SharedInversion<true> {
  template <class F, class Value, class Prefix>
  GB_INLINE static void invert(u32 count, const Value& value, const Prefix& /*prefix*/) {
    for_items<typename F::Config>(count, [&](u32 i) GB_LAMBDA { value(i) = value(i).inverse(); });
  }
};

}  // namespace gapsbench
