# The outside libraries, each a back end. NAME_ROOT points to an installed copy.
#
#   files      its library files, without prefix and suffix, or in full
#   header     the adapter includes this, and links the library. Otherwise it opens it by itself.
#   wheel      a Python package that carries a copy; pyproject.toml pins it
#   adapter    its source file here
#   families   other adapters, for some families of variants/operations.yaml

gmssl: {title: GmSSL, files: [gmssl], wheel: gmssl-pyx, adapter: gmssl/adapter,
        families: {sm4: gmssl/symmetric, hash: gmssl/symmetric}}
relic: {title: RELIC, files: [relic, relic_s], header: relic.h, adapter: relic/adapter}
mcl: {title: MCL, files: [mcl], wheel: pymcl, adapter: mcl/sm9, families: {bn254: mcl/bn254}}
openssl: {title: OpenSSL, files: [crypto, libcrypto.so.3], adapter: openssl/adapter,
          families: {sm4: openssl/symmetric, hash: openssl/symmetric}}
