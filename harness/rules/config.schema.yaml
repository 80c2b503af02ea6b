$schema: "https://json-schema.org/draft/2020-12/schema"
description: The keys of `snakemake --config`. Each is an argument of `gapsbench reproduce`.
type: object
additionalProperties: false
properties:
  studies:
    description: Papers, studies and YAML files, as a list or separated by commas.
    type: [string, array]
    default: gaps
  backend:
    description: auto, cuda or cpu.
    type: string
    default: auto
  quick:
    description: Whether to measure few sizes, with 3 repetitions.
    type: [boolean, string, integer]
    default: false
  fresh:
    description: Whether to measure again what is stored already.
    type: [boolean, string, integer]
    default: false
  out:
    description: The folder that gets results/ and paper_figs/.
    type: [string, number]
    default: .
