# Lists the families that use other families' code, and so also read their switches. `uses` is not
# transitive.

pairing_fixed: {uses: [pairing]}
membership: {uses: [point, tower]}
pairing_check: {uses: [point, pairing]}
g1_keys: {uses: [g1, g1_fixed]}
g2_keys: {uses: [g2, g2_fixed]}
sign: {uses: [g1, g1_fixed, gt, gt_fixed]}
verify: {uses: [g2, g2_fixed, gt, gt_fixed, pairing]}
send: {uses: [g1, g1_fixed, gt, gt_fixed]}
receive: {uses: [pairing]}
exchange: {uses: [gt, gt_fixed, pairing]}
ec_sign: {uses: [ec_fixed]}
ec_verify: {uses: [ec_mul, ec_fixed]}
