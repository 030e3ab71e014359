server:
  # The server offers tools only.
  - completion-complete
  - prompts-get-embedded-resource
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-with-image
  - resources-read-binary
  - resources-read-text
  - resources-subscribe
  - resources-templates-read
  - resources-unsubscribe
  # It has neither logging nor sampling, which 2026-07-28 deprecates.
  - logging-set-level
  - tools-call-sampling
  - tools-call-with-logging
  # A tool cannot put up a form of its own, and without sessions the server cannot ask on HTTP.
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - tools-call-elicitation
  # Warnings that there is no session to test with. The second is not scored.
  - server-sse-multiple-streams:server-sse-multiple-streams-session
  - server-sse-polling:server-sse-polling-session
  # Not scored. Schemas come from Rust types, so a tool cannot list the suite's own.
  - json-schema-2020-12
