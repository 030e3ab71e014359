server:
  # These need a tool that asks for sampling.
  - input-required-result-basic-sampling
  - input-required-result-capability-check
  - input-required-result-multiple-input-requests
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  # Not scored. Schemas come from Rust types, with neither the suite's keywords nor `x-mcp-header`.
  - http-custom-header-server-validation
  - json-schema-2020-12
  # Not scored. The server does not have the tasks extension.
  - tasks-capability-negotiation
  - tasks-dispatch-and-envelope
  - tasks-lifecycle
  - tasks-mrtr-composition
  - tasks-mrtr-input
  - tasks-request-headers
  - tasks-request-state-removal
  - tasks-required-task-error
  - tasks-wire-fields
