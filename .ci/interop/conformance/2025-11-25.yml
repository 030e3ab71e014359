server:
  # The server has no sampling, which 2026-07-28 deprecates.
  - tools-call-sampling
  # This wants five kinds of choice in one form, lists among them. A form has one kind, and no lists.
  - elicitation-sep1330-enums
  # Not scored. Schemas come from Rust types, so a tool cannot list the suite's own.
  - json-schema-2020-12
