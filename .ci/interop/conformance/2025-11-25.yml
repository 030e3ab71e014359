server:
  # The server has no prompts or resources to read.
  - completion-complete
  - prompts-get-embedded-resource
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-with-image
  - resources-read-binary
  - resources-read-text
  - resources-templates-read
  # It has no sampling, which 2026-07-28 deprecates.
  - tools-call-sampling
  # A tool cannot put up a form of its own.
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - tools-call-elicitation
  # Not scored. Schemas come from Rust types, so a tool cannot list the suite's own.
  - json-schema-2020-12
