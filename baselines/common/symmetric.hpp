// Wraps a library's SM4 and SM3 as operations. The library L has:
//
//   crypt(mode, key, counter, in, blocks, out)   Runs SM4, and expands the key in each call.
//   hash(message, digest)                        Runs SM3, and returns whether it succeeded.
#pragma once

#include "common/registry.hpp"
#include "gapsbench/operations/symmetric/sm3.hpp"
#include "gapsbench/operations/symmetric/sm4_records.hpp"

namespace gapsbench::baselines {

template <class L, sm4::Mode M>
struct Sm4With : sm4::Records<M> {
  static void run_all(const Launch& launch) {
    const auto& base = *static_cast<const typename sm4::Records<M>::Base*>(launch.base);
    L::crypt(M, base.key, first_counter(base, launch.first_item), launch.inputs, launch.count,
             launch.outputs);
  }

  static sm4::Block first_counter(const sm4::Key& /*base*/, u32 /*item*/) { return {}; }

  static sm4::Block first_counter(const sm4::KeyAndCounter& base, u32 item) {
    return sm4::Block::encode(sm4::counter_plus(base.counter.decode(), item));
  }
};

template <class L>
struct Sm3With : Scheme {
  using Input = Sm3Hash<Defaults<Backend::cpu>>::Input;
  using Output = Sm3Hash<Defaults<Backend::cpu>>::Output;

  static void step(Index<0> /*only*/, const Item<Sm3With>& item) {
    if (L::hash(item.variable_input(0), item.out.digest)) item.out.status = Status::ok;
  }
};

template <class L>
void register_symmetric(Registry& registry) {
  registry.add<Sm4With<L, sm4::Mode::encrypt>>("sm4.ecb", true);
  registry.add<Sm4With<L, sm4::Mode::decrypt>>("sm4.ecb_decrypt", true);
  registry.add<Sm4With<L, sm4::Mode::counter>>("sm4.ctr", true);
  registry.add<Sm3With<L>>("sm3.hash", true);
}

}  // namespace gapsbench::baselines
