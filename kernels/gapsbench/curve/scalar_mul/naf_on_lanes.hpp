// Multiplies a point of a curve with a = -3 as gECC describes RapidEC: by the non-adjacent form, in
// Jacobian coordinates, with each coordinate spread over several lanes.
//
// Lanes exchange limbs by shuffles of the whole warp. So where one item needs an addition, all of
// its warp compute one and the others discard it, which is also what a divergent branch costs.
#pragma once

#include "gapsbench/curve/point.hpp"
#include "gapsbench/curve/scalar_mul/power_table.hpp"
#include "gapsbench/field/multi_lane.hpp"

namespace gapsbench {

// The whole warp must call each function together.
template <class G, int Lanes>
class NafOnLanes {
  using F = typename G::F;
  using Spread = MultiLaneElement<F, Lanes>;
  using Point = Jacobian<Spread>;

 public:
  // Returns [k]P, as naf.hpp does.
  GB_INLINE static Jacobian<F> multiply(const Affine<F>& p, const U256& k) {
    const UInt<9> once = k.slice<9>();
    const UInt<9> thrice = once + once + once;
    const Affine<Spread> term{Spread(p.x), Spread(p.y)};
    Point sum{};
    GB_ROLLED
    for (int i = 257; i >= 1; --i) {
      sum = twice(sum);
      add_digit(sum, term, thrice.bit(i), once.bit(i));
    }
    return whole(sum);
  }

  // Returns start + [k]B for the base B of the table, as power_table.hpp does.
  GB_INLINE static Jacobian<F> add_multiple(const Jacobian<F>& start, const PowerTable<G>& table,
                                            const U256& k) {
    const UInt<9> once = k.slice<9>();
    const UInt<9> thrice = once + once + once;
    Point sum{Spread(start.x), Spread(start.y), Spread(start.z)};
    GB_ROLLED
    for (int i = 0; i < PowerTable<G>::jobs; ++i) {
      const Affine<Spread> term{Spread(table[i].x), Spread(table[i].y)};
      add_digit(sum, term, thrice.bit(i + 1), once.bit(i + 1));
    }
    return whole(sum);
  }

 private:
  GB_INLINE static Jacobian<F> whole(const Point& p) {
    return {p.x.whole(), p.y.whole(), p.z.whole()};
  }

  GB_INLINE static Point twice(const Point& p) {
    const Spread zz = p.z.square();
    const Spread third = (p.x - zz) * (p.x + zz);
    const Spread m = third.twice() + third;
    const Spread y2 = p.y.twice();
    const Spread yy2 = y2 * p.y;
    const Spread s = (p.x * yy2).twice();  // 4 x y^2
    const Spread x = m.square() - s - s;
    return {x, m * (s - x) - yy2.square().twice(), y2 * p.z};
  }

  // Adds (plus - minus) q to p, where plus and minus are 0 or 1. The cases are those of add_affine.
  GB_INLINE static void add_digit(Point& p, const Affine<Spread>& q, u32 plus, u32 minus) {
    if (!any_in_warp(plus != minus)) return;
    const Spread y = select(minus != 0, Spread{} - q.y, q.y);
    const Spread zz = p.z.square();
    const Spread h = q.x * zz - p.x;
    const Spread r = y * (zz * p.z) - p.y;
    const bool adds = both(plus != minus, !q.is_infinity());
    const bool starts = p.is_infinity();
    const bool doubles = both(both(adds, !starts), both(h.is_zero(), r.is_zero()));
    Point sum = finish_addition(p.x, p.y, p.z, h, r);
    if (any_in_warp(doubles)) sum = select(doubles, twice(p), sum);
    p = select(adds, select(starts, Point{q.x, y, Spread::one()}, sum), p);
  }
};

}  // namespace gapsbench
