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

gmssl: {title: GmSSL, files: [gmssl], wheel: gmssl-pyx, adapter: gmssl/adapter,
        families: {sm4: gmssl/symmetric, hash: gmssl/symmetric}}
relic: {title: RELIC, files: [relic, relic_s], header: relic.h, adapter: relic/adapter}
mcl: {title: MCL, files: [mcl], wheel: pymcl, adapter: mcl/sm9,
      families: {bn254_nogami: mcl/bn254_nogami}}
openssl: {title: OpenSSL, files: [crypto, libcrypto.so.3], adapter: openssl/adapter,
          families: {sm4: openssl/symmetric, hash: openssl/symmetric}}
