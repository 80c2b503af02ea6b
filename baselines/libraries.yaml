# Declares the outside libraries, each of which is a back end. The environment variable NAME_ROOT
# points to an installed copy of one.
#
#   title      the library's name in tables
#   files      the names of the library's files, without prefix and suffix, or in full
#   header     a header that the adapter includes, in which case the library is linked. Without one,
#              the adapter opens the library at run time.
#   wheel      a Python package that carries a copy; pyproject.toml pins it
#   adapter    the adapter's source file in this folder, without its suffix
#   families   other adapters, for some families of variants/operations.yaml
#   curves     other adapters, for some curves of variants/curves.yaml
#   only_curve the adapter's one pairing curve. A study does not ask it for the other curves.

gmssl: {title: GmSSL, files: [gmssl], wheel: gmssl-pyx, adapter: gmssl/adapter, only_curve: sm9,
        families: {sm4: gmssl/symmetric, hash: gmssl/symmetric}}
relic: {title: RELIC, files: [relic, relic_s], header: relic.h, adapter: relic/adapter,
        only_curve: sm9}
mcl: {title: MCL, files: [mcl], wheel: pymcl, adapter: mcl/sm9,
      families: {bn254_nogami: mcl/bn254_nogami},
      curves: {bn254: mcl/bn254, bls12_381: mcl/bls12_381}}
blst: {title: blst, files: [blst], wheel: ckzg, adapter: blst/adapter, only_curve: bls12_381}
openssl: {title: OpenSSL, files: [crypto, libcrypto.so.3], adapter: openssl/adapter,
          families: {sm4: openssl/symmetric, hash: openssl/symmetric}}
