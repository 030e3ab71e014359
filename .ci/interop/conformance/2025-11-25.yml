server:
  # The server has no sampling, which 2026-07-28 deprecates.
  - tools-call-sampling
  # A tool cannot put up a form of its own.
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - tools-call-elicitation
  # Not scored. Schemas come from Rust types, so a tool cannot list the suite's own.
  - json-schema-2020-12
