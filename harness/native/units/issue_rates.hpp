// Measures how fast a GPU issues one machine instruction, or two in equal parts (gECC, Table 2). A
// stream here is a sequence of instructions, not a CUDA stream. One link of a chain is 512
// instructions, in groups of 8. harness/gapsbench/reference/issue_rates.py says what each stream
// computes.
//
// In a Dependent stream, each instruction needs the result of the one before.
#pragma once

#include "gapsbench/field/ptx.hpp"
#include "units/ceiling.hpp"

namespace gapsbench {

struct WordStream {
  U256 x;

  GB_INLINE explicit WordStream(const U256& words) : x(words) {}
  GB_INLINE U256 words() const { return x; }
};

// A stream of DFMA if Fused, and otherwise of DADD. It sums small integers, which doubles hold
// exactly.
template <bool Fused, bool Dependent>
class DoubleStream {
 public:
  GB_INLINE explicit DoubleStream(const U256& x) : y_(x[0] % 256), z_(x[1] % 256) {
    repeat<8>([&](int i) GB_LAMBDA { x_[i] = x[i]; });
  }

  GB_INLINE void group(const DoubleStream& b) {
    repeat<8>([&](int i) GB_LAMBDA {
      double& x = x_[Dependent ? 0 : i];
#ifdef __CUDA_ARCH__
      x = Fused ? __fma_rz(b.y_, b.z_, x) : __dadd_rz(x, b.y_);
#else
      x += Fused ? b.y_ * b.z_ : b.y_;
#endif
    });
  }

  GB_INLINE U256 words() const {
    U256 x;
    repeat<8>([&](int i) GB_LAMBDA { x[i] = static_cast<u32>(static_cast<u64>(x_[i])); });
    return x;
  }

  GB_INLINE static void plain_group(U256& x, const U256& b) {
    for (int i = 0; i < 8; ++i) x[Dependent ? 0 : i] += b[0] % 256 * (Fused ? b[1] % 256 : 1);
  }

 private:
  double x_[8], y_, z_;
};

// A stream of IMAD.WIDE with carry. One factor comes from the sum, so that no product can be
// computed beforehand.
template <bool Dependent>
struct MultiplyStream : WordStream {
  using WordStream::WordStream;

  GB_INLINE void group(const MultiplyStream& b) {
    Ptx ptx;
    u32 factor = 0;
    repeat<8>([&](int i) GB_LAMBDA {
      const int low = Dependent ? 0 : i % 4 * 2;
      const bool starts = i % 4 == 0;
      if (Dependent || starts) factor = x[1];
      x[low] = starts ? ptx.mad_lo_cc(b.x[low], factor, x[low])
                      : ptx.madc_lo_cc(b.x[low], factor, x[low]);
      x[low + 1] = ptx.madc_hi_cc(b.x[low], factor, x[low + 1]);
    });
  }

  GB_INLINE static void plain_group(U256& x, const U256& b) {
    for (int chain = 0; chain < 2; ++chain) {
      const u32 first_factor = x[1];
      u32 carry = 0;
      for (int pair = 0; pair < 4; ++pair) {
        const int low = Dependent ? 0 : 2 * pair;
        add_product(x[low], x[low + 1], carry, b[low], Dependent ? x[1] : first_factor);
      }
    }
  }
};

// A stream of IADD3. Each sum has three operands, since with two, ptxas would give some of the
// additions to the multiplier.
template <bool Dependent>
struct AddStream : WordStream {
  using WordStream::WordStream;

  GB_INLINE void group(const AddStream& b) {
    repeat<8>([&](int i) GB_LAMBDA {
      u32& sum = x[Dependent ? i % 2 : i];
      const u32 other = x[Dependent ? 1 - i % 2 : (i + 4) % 8];
#ifdef __CUDA_ARCH__
      asm("{ .reg .u32 t; add.u32 t, %0, %1; add.u32 %0, t, %2; }"
          : "+r"(sum)
          : "r"(other), "r"(b.x[i]));
#else
      sum += other + b.x[i];
#endif
    });
  }

  GB_INLINE static void plain_group(U256& x, const U256& b) {
    for (int i = 0; i < 8; ++i) {
      x[Dependent ? i % 2 : i] += x[Dependent ? 1 - i % 2 : (i + 4) % 8] + b[i];
    }
  }
};

using Dfma = DoubleStream<true, false>;
using Dadd = DoubleStream<false, false>;
using Imad = MultiplyStream<false>;
using Iadd3 = AddStream<false>;

struct NoStream : WordStream {
  using WordStream::WordStream;
  GB_INLINE static void group(const NoStream& /*b*/) {}
  GB_INLINE static void plain_group(U256& /*x*/, const U256& /*b*/) {}
};

// The link that alternates groups of two streams, or runs one stream alone.
template <class First, class Second = NoStream>
struct Streams {
  struct Operand {
    struct Bytes {
      Bytes32 first, second;
    };

    U256 first, second;

    GB_INLINE static Operand decode(const Bytes& b) {
      return {b.first.decode(), b.second.decode()};
    }
    GB_INLINE Bytes encode() const { return {Bytes32::encode(first), Bytes32::encode(second)}; }
  };

  static constexpr int groups = std::is_same_v<Second, NoStream> ? 64 : 32;

  First first;
  Second second;

  GB_INLINE static Streams enter(const Operand& x) { return {First(x.first), Second(x.second)}; }
  GB_INLINE static Operand leave(const Streams& x) { return {x.first.words(), x.second.words()}; }

  GB_INLINE static void apply(Streams& x, const Streams& y) {
    repeat<groups, on_device>([&](int /*group*/) GB_LAMBDA {
      x.first.group(y.first);
      x.second.group(y.second);
    });
  }

  // Computes the same with plain integer arithmetic, to check every output.
  struct Plain : FieldLink<Operand> {
    GB_INLINE static void apply(Operand& x, const Operand& y) {
      GB_ROLLED
      for (int group = 0; group < groups; ++group) {
        First::plain_group(x.first, y.first);
        Second::plain_group(x.second, y.second);
      }
    }
  };
};

}  // namespace gapsbench
