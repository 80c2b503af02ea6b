// Runs the Miller loop for a point Q of G2 that many items share: from Stored lines (Xie et al.,
// Algorithms 2 and 3), or otherwise as for any other point.
#pragma once

#include "gapsbench/pairing/miller.hpp"

namespace gapsbench {

template <class Curve, class Config, bool Stored>
class KnownG2 {
  using F = Fq<Curve, Config>;
  using F2 = Fq2<Curve, Config>;
  using Count = MillerLoopCount<Curve, Config>;

 public:
  static constexpr int jobs = 1;

  // Stores the lines evaluated at P = (1, 1). To evaluate one at another P, it suffices to multiply
  // two of its coefficients by P's x and y.
  GB_INLINE void fill(const Affine<F2>& q, int /*job*/) {
    infinite_ = q.is_infinity();
    FreshLines<F2> lines({F::one(), F::one()}, q);
    Line<F2>* next = line_;
    walk_digits<Count, false>([&](int digit) GB_LAMBDA {
      *next++ = lines.tangent();
      if (digit != 0) *next++ = lines.chord(digit);
    });
    if constexpr (is_bn<Curve>) {
      next[0] = lines.template last_chord<1>();
      next[1] = lines.template last_chord<2>();
    }
  }

  template <int Lanes>
  GB_CALL void miller(Fq12On<Curve, Config, Lanes>& f, const Affine<F>& p) const {
    Reader lines = lines_at(p);
    MillerFunction<Curve, Config, Lanes>::accumulate(f, lines);
    f.set_one_if(either(p.is_infinity(), infinite_));
  }

  // Has the interface of FreshLines, but returns the stored lines in order.
  struct Reader {
    const Line<F2>* next;
    Affine<F> p;

    GB_INLINE Line<F2> tangent() { return next++->at(p.x, p.y); }
    GB_INLINE Line<F2> chord(int /*digit*/) { return tangent(); }
    template <int Power>
    GB_INLINE Line<F2> last_chord() {
      return tangent();
    }
  };

  GB_INLINE Reader lines_at(const Affine<F>& p) const { return {line_, p}; }
  GB_INLINE bool is_infinity() const { return infinite_; }

 private:
  Line<F2> line_[Count::lines];
  bool infinite_;
};

template <class Curve, class Config>
class KnownG2<Curve, Config, false> {
 public:
  static constexpr int jobs = 1;

  GB_INLINE void fill(const Affine<Fq2<Curve, Config>>& q, int /*job*/) { q_ = q; }

  template <int Lanes>
  GB_INLINE void miller(Fq12On<Curve, Config, Lanes>& f, const Affine<Fq<Curve, Config>>& p) const {
    MillerFunction<Curve, Config, Lanes>::evaluate(f, p, q_);
  }

 private:
  Affine<Fq2<Curve, Config>> q_;
};

}  // namespace gapsbench
