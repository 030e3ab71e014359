server:
  # This needs a prompt that asks the user.
  - input-required-result-non-tool-request
  # These need a tool that asks for sampling or roots.
  - input-required-result-basic-list-roots
  - input-required-result-basic-sampling
  - input-required-result-capability-check
  - input-required-result-multiple-input-requests
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  # The only question is one confirmation, under the key `confirm`. These want `user_name`, or two
  # rounds. The second, a warning, also answers without the state, which confirms nothing.
  - input-required-result-basic-elicitation:sep-2322-elicitation-incomplete
  - input-required-result-ignore-extra-params:sep-2322-ignore-unexpected-params
  - input-required-result-multi-round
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
