# Every operation. Its family is the file in harness/units/families/ that registers it; one build
# of a family is a unit.
#
#   input, output   fields and their kinds (harness/kinds.py), in the order of the C++ structs
#   table           the field from which a table is built beforehand; measured with the generator
#   chain           too short for a launch: timed as this many dependent links, each feeding its
#                   result to the next one's first field
#   canonical       variants may differ in the output, but not after this operation
#   internal        used by the harness, not offered to users

fq.add: {family: field, input: {a: fq, b: fq}, output: {c: fq}, chain: 4096}
fq.mul: {family: field, input: {a: fq, b: fq}, output: {c: fq}, chain: 1024}
fq.sqr: {family: field, input: {a: fq}, output: {c: fq}, chain: 1024}

fq2.add: {family: tower, input: {a: fq2, b: fq2}, output: {c: fq2}, chain: 2048}
fq2.mul: {family: tower, input: {a: fq2, b: fq2}, output: {c: fq2}, chain: 512}
fq2.sqr: {family: tower, input: {a: fq2}, output: {c: fq2}, chain: 512}
fq6.add: {family: tower, input: {a: fq6, b: fq6}, output: {c: fq6}, chain: 2048}
fq6.mul: {family: tower, input: {a: fq6, b: fq6}, output: {c: fq6}, chain: 128}
fq6.sqr: {family: tower, input: {a: fq6}, output: {c: fq6}, chain: 128}
fq12.add: {family: tower, input: {a: fq12, b: fq12}, output: {c: fq12}, chain: 2048}
fq12.mul: {family: tower, input: {a: fq12, b: fq12}, output: {c: fq12}, chain: 64}
fq12.sqr: {family: tower, input: {a: fq12}, output: {c: fq12}, chain: 64}

g1.add: {family: point, input: {a: g1, b: g1}, output: {point: g1}, chain: 1024}
g1.dbl: {family: point, input: {point: g1}, output: {point: g1}, chain: 1024}
g2.add: {family: point, input: {a: g2, b: g2}, output: {point: g2}, chain: 512}
g2.dbl: {family: point, input: {point: g2}, output: {point: g2}, chain: 512}

g1.mul: {family: g1, input: {point: g1, scalar: scalar}, output: {point: g1}}
g2.mul: {family: g2, input: {point: g2, scalar: scalar}, output: {point: g2}}
gt.exp: {family: gt, input: {base: gt, scalar: scalar}, output: {value: gt}}

g1.mul_fixed: {family: g1_fixed, table: {point: g1}, input: {scalar: scalar}, output: {point: g1}}
g2.mul_fixed: {family: g2_fixed, table: {point: g2}, input: {scalar: scalar}, output: {point: g2}}
gt.exp_fixed: {family: gt_fixed, table: {base: gt}, input: {scalar: scalar}, output: {value: gt}}

miller: {family: pairing, input: {g1: g1, g2: g2}, output: {value: fq12}, canonical: final_exp}
final_exp: {family: pairing, input: {value: fq12_unit}, output: {value: gt}}
pairing: {family: pairing, input: {g1: g1, g2: g2}, output: {value: gt}}

g1.member: {family: membership, input: {value: g1}, output: {valid: flag}, internal: true}
g2.member: {family: membership, input: {value: g2}, output: {valid: flag}, internal: true}
gt.member: {family: membership, input: {value: gt}, output: {valid: flag}, internal: true}
