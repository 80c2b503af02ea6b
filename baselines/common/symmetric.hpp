// SM4 and SM3 over a library L, which has:
//
//   crypt(mode, key, counter, in, blocks, out)   The key is expanded in each call.
//   hash(text, digest)
#pragma once

#include "common/offer.hpp"
#include "units/operations/hash.hpp"
#include "units/operations/sm4_records.hpp"

namespace gapsbench::baselines {

template <class L, sm4::Mode M>
struct Sm4With : sm4::Records<M> {
  static void run_all(const Launch& launch) {
    const auto& base = *static_cast<const typename sm4::Records<M>::Base*>(launch.base);
    sm4::Block counter{};
    if constexpr (M == sm4::Mode::counter) {
      counter = sm4::Block::encode(sm4::advanced(base.counter.decode(), launch.first_item));
    }
    L::crypt(M, base.key, counter, launch.inputs, launch.count, launch.outputs);
  }
};

template <class L>
struct Sm3With : Scheme {
  using Input = Sm3Hash::Input;
  using Output = Sm3Hash::Output;

  static void step(Index<0> /*only*/, const Item<Sm3With>& item) {
    if (L::hash(item.text(0), item.out.digest)) item.out.status = Status::ok;
  }
};

template <class L>
void offer_symmetric(Offer& offer) {
  offer.add<Sm4With<L, sm4::Mode::encrypt>>("sm4.ecb", true);
  offer.add<Sm4With<L, sm4::Mode::decrypt>>("sm4.ecb_decrypt", true);
  offer.add<Sm4With<L, sm4::Mode::counter>>("sm4.ctr", true);
  offer.add<Sm3With<L>>("sm3.hash", true);
}

}  // namespace gapsbench::baselines
