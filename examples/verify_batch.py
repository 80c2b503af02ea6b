"""Makes SM9 keys and signatures, alters some, verifies them all as one batch, and prints the rate.

Usage: python verify_batch.py [COUNT]

It runs on the GPU if there is one, and else on the CPU. If gmalg is installed, that independent
implementation of SM9 verifies the first few signatures too. It exits with 1 if an answer is wrong.
"""

import argparse
import importlib.util
import sys
import time

import numpy as np

import gapsbench

ITEMS_FOR_GMALG = 3  # Each takes it most of a second.


def gmalg_accepts(
    master_public: bytes, identity: bytes, message: bytes, h: bytes, s: bytes
) -> bool:
    import gmalg

    verifier = gmalg.SM9(hid_s=b"\x01", mpk_s=b"\x04" + master_public, uid=identity)
    return bool(verifier.verify(message, h, b"\x04" + s))


def main() -> None:
    parser = argparse.ArgumentParser(description="Verify a batch of SM9 signatures.")
    parser.add_argument("count", type=int, nargs="?", help="default: 2^18 on a GPU, 256 on a CPU")
    count = parser.parse_args().count
    if count is not None and count < 1:
        parser.error("the count must be at least 1")
    verify = gapsbench.kernel("sm9.verify")
    count = count or (2**18 if verify.backend == "cuda" else 256)

    ids = [b"user%07d@example.org" % i for i in range(count)]
    messages = np.random.default_rng().integers(0, 256, (count, 32), np.uint8)
    master = gapsbench.kernel("sm9.sign_setup")()
    master_public = bytes(master["master_public"][0])
    keys = gapsbench.kernel("sm9.sign_keygen")(master_key=master["master_key"], id=ids)["key"]
    signed = gapsbench.kernel("sm9.sign")(master_public=master_public, key=keys, message=messages)
    h, s = signed["h"], signed["s"]

    altered = np.arange(count) % 100 == 1
    messages[altered, 0] ^= 1

    # The first call fills the tables for this master key, and allocates the buffers. It is given
    # other identities, since the verifier would find those of the timed batch in its cache.
    verify(master_public=master_public, id=[b"?" + one for one in ids], message=messages, h=h, s=s)
    start = time.perf_counter()
    out = verify(master_public=master_public, id=ids, message=messages, h=h, s=s)
    rate = count / (time.perf_counter() - start)
    valid = out["valid"]
    print(f"{valid.sum():,} of {count:,} signatures are valid: {rate:,.0f}/s ({verify.backend}).")
    if (valid == altered).any() or (out["status"] != "ok").any():
        sys.exit("Some answers are wrong.")

    if importlib.util.find_spec("gmalg"):
        checked = range(min(count, ITEMS_FOR_GMALG))
        for i in checked:
            item = ids[i], bytes(messages[i]), bytes(h[i]), bytes(s[i])
            if gmalg_accepts(master_public, *item) != valid[i]:
                sys.exit(f"gmalg disagrees about item {i}.")
        print(f"gmalg agrees on the first {len(checked)}.")


if __name__ == "__main__":
    main()
