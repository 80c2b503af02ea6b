// Multiplies a whole batch of points by double-and-add in affine coordinates, from the lowest bit
// up (gECC, sections 3.3 and 3.4). A round adds or doubles once for every item, and all its slopes
// share inversions. An item whose bit is zero computes its sum too, and discards it.
#pragma once

#include "gapsbench/base/number_array.hpp"
#include "gapsbench/curve/formulas/affine.hpp"
#include "gapsbench/curve/scalar_mul/power_table.hpp"
#include "gapsbench/field/batch_inverse.hpp"

namespace gapsbench {

// The batch's state in global memory. Each item has a running sum and a scalar. Unless the base is
// Fixed, it also has a point, which is doubled for each bit.
template <class G, bool Fixed>
class AffineBatch {
  using Config = typename G::Config;
  using F = typename G::F;
  using Point = typename G::Entry;
  using Formulas = AffineFormulas<F>;
  static constexpr bool columns = Config::layout == Layout::columns;
  static constexpr bool fused = Config::fusion == Fusion::on;
  static constexpr bool stores_denominators = Config::recompute != Recompute::on;
  static constexpr bool stores_all_products = Config::recompute == Recompute::off;
  static constexpr int slopes = fused && !Fixed ? 2 : 1;  // Per item, in one round.
  static constexpr int stored_products = stores_all_products ? slopes : 1;

 public:
  // How many 256-bit numbers an item takes in the workspace. Those of Montgomery's trick come
  // first, and are the ones that the L2 window covers.
  static constexpr int inversion_numbers = stored_products + (stores_denominators ? slopes : 0);
  static constexpr int numbers_per_item = inversion_numbers + (Fixed ? 3 : 5);
  // How often advance() must be called. Without fusion, each call is one round.
  static constexpr int calls = fused ? 1 : (Fixed ? 1 : 2) * 256;

  GB_INLINE AffineBatch(U256* workspace, u32 count)
      : workspace_(workspace), count_(count), inverter_(count) {}

  GB_INLINE void start(u32 i, const Point& sum, const U256& k) const {
    sums().put(i, sum);
    scalars().put(i, k);
  }

  GB_INLINE void set_point(u32 i, const Point& p) const { points().put(i, p); }
  GB_INLINE Point sum(u32 i) const { return sums().get(i); }

  // The form for a Fixed base, whose doublings are in `powers`.
  GB_INLINE void advance(int call, const PowerTable<G>& powers) {
    if constexpr (fused) {
      add_all(powers);
    } else {
      add(call, SharedPoint{powers[call]});
    }
  }

  // The form for a base of each item's own.
  GB_INLINE void advance(int call) {
    if constexpr (fused) {
      repeat<256, false>([&](int bit) GB_LAMBDA { add_and_double(bit); });
    } else if (call % 2 == 0) {
      add(call / 2, points());
    } else {
      twice();
    }
  }

 private:
  struct Points {
    NumberArray<columns, 2> xs, ys;

    GB_INLINE F x(u32 i) const { return {xs.get(i)}; }
    GB_INLINE F y(u32 i) const { return {ys.get(i)}; }
    GB_INLINE Point get(u32 i) const { return {x(i), y(i)}; }
    GB_INLINE void put(u32 i, const Point& p) const {
      xs.put(i, p.x.limbs);
      ys.put(i, p.y.limbs);
    }
  };

  // Has the interface of Points, but gives the same point for all items.
  struct SharedPoint {
    const Point& point;

    GB_INLINE F x(u32 /*item*/) const { return point.x; }
    GB_INLINE F y(u32 /*item*/) const { return point.y; }
    GB_INLINE Point get(u32 /*item*/) const { return point; }
  };

  GB_INLINE U256* workspace(int number) const { return workspace_ + std::size_t{count_} * number; }
  GB_INLINE NumberArray<columns> array(int number) const { return {workspace(number), count_}; }
  GB_INLINE Points pairs(int first) const {
    return {{workspace(first), count_, 0}, {workspace(first), count_, 1}};
  }

  GB_INLINE NumberArray<columns> products(int slope) const { return array(slope); }
  GB_INLINE NumberArray<columns> denominators(int slope) const {
    return array(stored_products + slope);
  }
  GB_INLINE NumberArray<columns> scalars() const { return array(inversion_numbers); }
  GB_INLINE Points sums() const { return pairs(inversion_numbers + 1); }
  GB_INLINE Points points() const { return pairs(inversion_numbers + 3); }

  GB_INLINE bool has_bit(u32 i, int bit) const {
    return (scalars().limb(i, bit / 32) >> (bit % 32) & 1) != 0;
  }

  // gECC's compress step for one of an item's slopes: multiplies the denominator into `product`.
  template <int Slope>
  GB_INLINE void push(u32 i, F& product, const F& denominator) const {
    if constexpr (Slope < stored_products) products(Slope).put(i, product.limbs);
    if constexpr (stores_denominators) denominators(Slope).put(i, denominator.limbs);
    product = product * denominator;
  }

  template <int Slope>
  GB_INLINE F denominator_of(u32 i, const F& recomputed) const {
    if constexpr (!stores_denominators) return recomputed;
    return {denominators(Slope).get(i)};
  }

  // gECC's decompress step: returns the denominator's inverse, and removes the denominator from
  // `inverse`. `product` is that of the denominators before this one.
  GB_INLINE static F pop(F& inverse, const F& product, const F& denominator) {
    const F own = inverse * product;
    inverse = inverse * denominator;
    return own;
  }

  GB_INLINE static F chord_denominator(const Point& sum, const Point& p) {
    return Formulas::chord_denominator(sum.x, p.x, [&]() GB_LAMBDA { return p.y; });
  }

  // The compress step of an addition. Unless the x coordinates are equal, this loads no y.
  template <int Slope, class Addends>
  GB_INLINE void push_chord(u32 i, F& product, const Addends& addends) const {
    const auto y = [&]() GB_LAMBDA { return addends.y(i); };
    push<Slope>(i, product, Formulas::chord_denominator(sums().x(i), addends.x(i), y));
  }

  // Finishes an addition, stores it if the scalar has this bit, and returns the item's new sum.
  template <int Slope>
  GB_INLINE Point pop_chord(u32 i, int bit, F& inverse, const F& product, const Point& p) const {
    const Point old = sum(i);
    const F denominator = denominator_of<Slope>(i, chord_denominator(old, p));
    const Point next = Formulas::add(old, p, pop(inverse, product, denominator));
    const bool taken = has_bit(i, bit);
    if (taken) sums().put(i, next);
    return {select(taken, next.x, old.x), select(taken, next.y, old.y)};
  }

  template <class Addends>
  GB_INLINE void compress(const Addends& addends) {
    inverter_.pass(false, [&](u32 i, const F& /*inverse*/, F& product)
                              GB_LAMBDA { push_chord<0>(i, product, addends); });
  }

  template <class Addends>
  GB_INLINE void add(int bit, const Addends& addends) {
    compress(addends);
    inverter_.invert();
    inverter_.pass(true, [&](u32 i, F& inverse, const F& /*product*/) GB_LAMBDA {
      pop_chord<0>(i, bit, inverse, {products(0).get(i)}, addends.get(i));
    });
  }

  GB_INLINE void twice() {
    inverter_.pass(false, [&](u32 i, const F& /*inverse*/, F& product) GB_LAMBDA {
      push<0>(i, product, Formulas::tangent_denominator(points().y(i)));
    });
    inverter_.invert();
    inverter_.pass(true, [&](u32 i, F& inverse, const F& /*product*/) GB_LAMBDA {
      const Point p = points().get(i);
      const F denominator = denominator_of<0>(i, Formulas::tangent_denominator(p.y));
      points().put(i, Formulas::twice(p, pop(inverse, {products(0).get(i)}, denominator)));
    });
  }

  // gECC's Algorithm 3, in which an addition and a doubling share their passes and their inversion.
  GB_INLINE void add_and_double(int bit) {
    inverter_.pass(false, [&](u32 i, const F& /*inverse*/, F& product) GB_LAMBDA {
      push<0>(i, product, Formulas::tangent_denominator(points().y(i)));
      push_chord<1>(i, product, points());
    });
    inverter_.invert();
    inverter_.pass(true, [&](u32 i, F& inverse, const F& /*product*/) GB_LAMBDA {
      const Point p = points().get(i);
      const F denominator = denominator_of<0>(i, Formulas::tangent_denominator(p.y));
      const F first{products(0).get(i)};
      const F second = stores_all_products ? F{products(1).get(i)} : first * denominator;
      pop_chord<1>(i, bit, inverse, second, p);
      points().put(i, Formulas::twice(p, pop(inverse, first, denominator)));
    });
  }

  // Runs all rounds for a fixed base. Each pass finishes one addition and begins the next, while
  // the sum is still in registers.
  GB_INLINE void add_all(const PowerTable<G>& powers) {
    compress(SharedPoint{powers[0]});
    repeat<256, false>([&](int bit) GB_LAMBDA {
      inverter_.invert();
      inverter_.pass(bit % 2 == 0, [&](u32 i, F& inverse, F& product) GB_LAMBDA {
        const Point now = pop_chord<0>(i, bit, inverse, {products(0).get(i)}, powers[bit]);
        push<0>(i, product, chord_denominator(now, powers[bit + 1]));
      });
    });
  }

  U256* workspace_;
  u32 count_;
  BatchInverter<F, Config::batch_inverse::gathers> inverter_;
};

}  // namespace gapsbench
